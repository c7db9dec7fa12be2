#pragma once

#include <string>

#include "sonde/app/command.h"

namespace sonde {

/// The page docs/reference.md, from the declarations of the commands and of the registry.
[[nodiscard]] std::string reference_page(const Catalogue<Command>& commands,
                                         const Registry& registry);

}  // namespace sonde
