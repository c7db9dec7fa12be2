#pragma once

#include <memory>
#include <vector>

#include "sonde/sim/world/belief.h"

namespace sonde::testing {

/// A field `t` with mean 0, variance 1 and a squared-exponential kernel, and a field `u` that is
/// `weight` times `t` plus another such field, scaled so that its variance is 1 too.
struct NormalPair {
  double length = 2;
  double weight = 0;
};

enum class Scale { normal, lognormal };

/// An even mixture of these laws on sites s0, s1, ... scattered over a square of side 10, with the
/// parameters `length(t)` and `edge(t, u)`. It conditions exactly, and offers nothing but draws.
/// On the lognormal scale values are exponentials, and readings must be exact.
[[nodiscard]] std::shared_ptr<const Belief> normal_mixture(std::size_t sites,
                                                           const std::vector<NormalPair>& laws,
                                                           Scale scale = Scale::normal);

}  // namespace sonde::testing
