#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/core/hash_map.h"
#include "sonde/sim/estimators/groups.h"
#include "sonde/sim/query/function.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// What a probe shows in each world of a bank, with a drawn error.
struct SampledReading {
  Column shown;
  double spread = 1;  ///< The standard deviation of a real one, unless it is constant.
};

/// Draws the errors of each probe once, so that all routes meet the same.
class SampledReadings {
 public:
  /// The bank and its domain must outlive this.
  SampledReadings(const Bank& bank, const Domain& domain, Key key)
      : bank_(bank), domain_(domain), key_(key) {}

  /// One for each of `probes`, read after `seen`. A probe that is read again errs anew.
  [[nodiscard]] std::vector<SampledReading> of(std::span<const Probe> probes,
                                               std::span<const Reading> seen = {});

  /// For a probe that has been read `repeat` times before. Each call takes memory.
  [[nodiscard]] SampledReading draw(const Probe& probe, std::size_t repeat);

 private:
  const Bank& bank_;
  const Domain& domain_;
  Key key_;
  Arena lasting_;
  HashMap<SampledReading> drawn_;
};

/// The `count` of `among` whose real readings are nearest to `values`, and any that tie with the
/// last, in their order. Distance is the largest difference in standard deviations.
/// There is a value for each reading, and `count` is from 1 to the size of `among`.
[[nodiscard]] Indices nearest_worlds(std::span<const SampledReading> readings,
                                     std::span<const float> values,
                                     std::span<const std::uint32_t> among, std::size_t count);

}  // namespace sonde
