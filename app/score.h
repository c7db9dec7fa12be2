#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Command score_command();

}  // namespace sonde
