#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command fit_command();

}  // namespace sonde
