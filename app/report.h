#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command report_command();

}  // namespace sonde
