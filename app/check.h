#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command check_command();

}  // namespace sonde
