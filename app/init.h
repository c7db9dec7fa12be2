#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command init_command();

}  // namespace sonde
