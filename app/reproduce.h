#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command reproduce_command();

}  // namespace sonde
