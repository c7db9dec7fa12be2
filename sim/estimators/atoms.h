#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "sonde/sim/estimators/resolution.h"

namespace sonde {

// An atom is a value that has a chance of its own. Numbers here are in standard deviations.

/// Numbers this near to an atom cannot be told from it.
inline constexpr float atom_reach = 2 * finest_spread;

[[nodiscard]] inline bool at_atom(float number, float atom) {
  return std::abs(number - atom) <= atom_reach;
}

/// The values, in order, on which three or more numbers agree but for rounding, and outnumber the
/// rest within reach. That leaves out the ties that rounding makes in a narrow density.
[[nodiscard]] std::vector<float> find_atoms(std::span<const float> sorted);

/// The index of the first of `atoms` that reaches `number`, or their count if none does.
[[nodiscard]] std::size_t atom_at(std::span<const float> atoms, float number);

}  // namespace sonde
