#pragma once

#include <cstdint>

#include "sonde/store/header.h"

namespace sonde {

// A run to a precision looks at its intervals after 30 trials, 45, 67, and so on. Each look spends
// a part of the 5% chance of error, and the parts of all looks sum to 5%. So the intervals hold at
// whichever look the run stops, whatever precision and cap it was given.

/// The first count of trials, from this one up, at which a run looks.
[[nodiscard]] std::uint64_t next_look(std::uint64_t trials);

/// The chance of error that intervals may have after so many trials of this campaign: 5%, or in a
/// run to a precision the next look's part of it.
[[nodiscard]] double error_rate_at(std::uint64_t trials, const Header& header);

}  // namespace sonde
