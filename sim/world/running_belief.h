#pragma once

#include <memory>
#include <span>
#include <utility>

#include "sonde/sim/world/belief.h"

namespace sonde {

/// A belief that keeps up with a growing list of readings, when it is asked.
class RunningBelief {
 public:
  explicit RunningBelief(std::shared_ptr<const Belief> prior) : belief_(std::move(prior)) {}

  /// `readings` start with those of the last call. Throws ImpossibleReading.
  const Belief& given(std::span<const Reading> readings) {
    if (believed_ < readings.size()) {
      belief_ = belief_->given(readings.subspan(believed_));
      believed_ = readings.size();
    }
    return *belief_;
  }

 private:
  std::shared_ptr<const Belief> belief_;
  std::size_t believed_ = 0;
};

}  // namespace sonde
