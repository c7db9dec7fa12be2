#pragma once

#include <string>

#include "sonde/app/command.h"

namespace sonde {

/// The page sonde(1), in roff, from the commands' own declarations.
[[nodiscard]] std::string manual_page(const Catalogue<Command>& commands);

}  // namespace sonde
