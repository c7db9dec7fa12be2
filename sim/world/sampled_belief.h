#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "sonde/sim/world/belief.h"

namespace sonde {

/// A belief that a finite sample stands for, so that all its worlds share that sample's error.
/// The beliefs that it returns are of this kind too.
class SampledBelief {
 public:
  virtual ~SampledBelief() = default;

  /// The same belief by an independent sample, up to `thinning` times smaller than usual.
  [[nodiscard]] virtual std::shared_ptr<const Belief> afresh(std::size_t thinning,
                                                             Key key) const = 0;

  /// The same belief by a part of this sample, which is `thinning` times smaller.
  [[nodiscard]] virtual std::shared_ptr<const Belief> thinned(std::size_t thinning) const = 0;

  /// As Belief::given(), for readings that all have values. It may skip the beliefs in between, so
  /// its sample depends on how readings are split among calls.
  [[nodiscard]] virtual std::shared_ptr<const Belief> given_at_once(
      std::span<const Reading> readings, Key key) const = 0;

  /// The steps, of about half a microsecond each, that have gone into the sample. It is 0 while
  /// there is none, and each world is drawn exactly.
  [[nodiscard]] virtual double work() const = 0;
};

/// Null for any other belief.
[[nodiscard]] inline const SampledBelief* as_sampled(const Belief& belief) {
  return dynamic_cast<const SampledBelief*>(&belief);
}

[[nodiscard]] inline double work_in(const Belief& belief) {
  const SampledBelief* sampled = as_sampled(belief);
  return sampled != nullptr ? sampled->work() : 0;
}

}  // namespace sonde
