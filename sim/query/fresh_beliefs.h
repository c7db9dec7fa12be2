#pragma once

#include <cstddef>
#include <memory>

#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// What one of several independent estimates starts from, so that their spread takes in the error
/// of a SampledBelief. Any other belief stands for itself.
struct FreshBeliefs {
  /// With `thinning`, both samples are up to so many times smaller than usual.
  FreshBeliefs(const Belief& belief, const Query& query, Key key, std::size_t thinning = 1);

  std::shared_ptr<const Belief> full;
  std::shared_ptr<const Belief> thin;  ///< By a part of its sample. Null if size brings no bias.
};

/// A SampledBelief by a part of its sample.
[[nodiscard]] std::shared_ptr<const Belief> thin_sample(const Belief& belief);

/// A sample looks surer than its belief, by a bias that goes as one over its size. This takes that
/// out, given the same estimate from a belief and from its thin_sample().
[[nodiscard]] double without_sample_bias(double full, double thin);

}  // namespace sonde
