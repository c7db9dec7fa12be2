#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command export_command();

}  // namespace sonde
