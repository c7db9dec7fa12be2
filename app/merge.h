#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command merge_command();

}  // namespace sonde
