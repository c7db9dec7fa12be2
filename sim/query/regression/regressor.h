#pragma once

#include <cstddef>

#include "sonde/core/masked.h"
#include "sonde/sim/world/bank.h"

namespace sonde {

/// A number for each drawn world, with mean 0. One that takes two values is held as flags, so that
/// its covariances are counted rather than multiplied out.
class Regressor {
 public:
  explicit Regressor(Reals numbers) : numbers_(numbers), worlds_(numbers.size()) {}

  /// It is higher by `rise` in the `share` of the worlds that is flagged. No later flag is set.
  Regressor(Bits flags, std::size_t worlds, double share, double rise)
      : flags_(flags), worlds_(worlds), share_(share), rise_(rise) {}

  /// Empty if it is held as flags.
  [[nodiscard]] Reals numbers() const { return numbers_; }

  [[nodiscard]] float operator[](std::size_t world) const {
    return flags_.empty() ? numbers_[world]
                          : static_cast<float>(rise_ * ((bit(flags_, world) ? 1 : 0) - share_));
  }

  [[nodiscard]] friend double covariance(const Regressor& a, const Regressor& b) {
    const auto worlds = static_cast<double>(a.worlds_);
    if (!a.flags_.empty() && !b.flags_.empty()) {
      const auto common = static_cast<double>(count_common(a.flags_, b.flags_));
      return a.rise_ * b.rise_ * (common / worlds - a.share_ * b.share_);
    }
    return (!a.flags_.empty()   ? a.rise_ * masked_sum(b.numbers_, a.flags_)
            : !b.flags_.empty() ? b.rise_ * masked_sum(a.numbers_, b.flags_)
                                : dot_product(a.numbers_, b.numbers_)) /
           worlds;
  }

 private:
  Reals numbers_;
  Bits flags_;
  std::size_t worlds_;
  double share_ = 0;
  double rise_ = 0;
};

}  // namespace sonde
