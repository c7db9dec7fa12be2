#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command calibrate_command();

}  // namespace sonde
