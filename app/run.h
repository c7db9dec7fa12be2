#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command run_command();

}  // namespace sonde
