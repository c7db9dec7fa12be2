#pragma once

#include "sonde/core/arena.h"
#include "sonde/core/masked.h"
#include "sonde/sim/world/cell.h"

namespace sonde {

/// A Cell for a search's inner loop: it owns nothing, and its weights are only floats. It has
/// either `members`, which all weigh 1, or `weights`. With neither it stands for nothing.
struct Portion {
  Bits members;
  Reals weights;
  double mass = 0;

  [[nodiscard]] static Portion of(const Cell& cell, Arena& arena);

  explicit operator bool() const { return mass > 0; }

  /// The weight among `chosen`.
  [[nodiscard]] double mass_in(Bits chosen) const {
    return weights.empty() ? static_cast<double>(count_common(members, chosen))
                           : masked_sum(weights, chosen);
  }

  [[nodiscard]] double mass_outside(Bits chosen, Arena& arena) const;

  /// The sum of the squares of the weights.
  [[nodiscard]] double squares() const {
    return weights.empty() ? mass : dot_product(weights, weights);
  }

  [[nodiscard]] double mean(Reals values) const;

  /// The worlds that show `value` for `column`, with chance `chance`, on a sensor with this flip.
  [[nodiscard]] Portion showing(Bits column, bool value, double flip, double chance,
                                std::size_t worlds, Arena& arena) const;

  [[nodiscard]] Cell cell(std::size_t worlds) const;
};

}  // namespace sonde
