#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command summary_command();

}  // namespace sonde
