#pragma once

#include "sonde/core/options.h"

namespace sonde {

// Settings that every scenario with a vehicle declares alike.

[[nodiscard]] inline Option moves_option() {
  return {.name = "moves",
          .type = OptionType::integer,
          .help = "moves in a mission",
          .fallback = 8,
          .least = 0,
          .most = 10'000};
}

[[nodiscard]] inline Option speed_option() {
  return {.name = "speed",
          .type = OptionType::number,
          .help = "distance covered in a second",
          .fallback = 1.0,
          .above = 0};
}

}  // namespace sonde
