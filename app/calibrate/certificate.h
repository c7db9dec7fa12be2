#pragma once

#include <string>

#include "sonde/app/calibrate/relaxation.h"

namespace sonde {

[[nodiscard]] std::string relaxation_text(const Relaxation& found);
[[nodiscard]] std::string relaxation_json(const Relaxation& found);

}  // namespace sonde
