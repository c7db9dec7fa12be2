#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command list_command();

}  // namespace sonde
