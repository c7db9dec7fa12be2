#pragma once

#include <cstdint>

#include "sonde/analysis/summary.h"

namespace sonde {

/// From this many trials on, a value with no interval, such as one that never varies, does not keep
/// a run going.
inline constexpr std::uint64_t trials_without_interval = 1000;

/// The largest margin of the paired differences in merit, or with one planner of its merit. A
/// missing interval counts as infinite, and from `trials_without_interval` on as 0.
[[nodiscard]] double precision_reached(const Summary& summary);

}  // namespace sonde
