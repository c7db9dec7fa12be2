#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command plan_command();

}  // namespace sonde
