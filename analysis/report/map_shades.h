#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include "sonde/core/value.h"

namespace sonde {

/// A range of values, each of which the page gets as one letter. web/map.js reads them.
class Shades {
 public:
  static constexpr char no_site = '.';

  /// Widens the range, if the value is finite.
  void include(double value) {
    if (std::isfinite(value)) {
      least_ = std::fmin(least_, value);
      most_ = std::fmax(most_, value);
    }
  }

  /// A space for NaN.
  [[nodiscard]] char letter(double value) const {
    constexpr std::string_view letters =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz012345678";
    if (std::isnan(value)) {
      return ' ';
    }
    const double share = most_ > least_ ? (value - least_) / (most_ - least_) : 0;
    return letters[std::lround(std::clamp(share, 0.0, 1.0) * (letters.size() - 1))];
  }

  /// `[least, most]`, which differ.
  [[nodiscard]] Value range() const {
    const double least = std::isnan(least_) ? 0 : least_;
    return Value::List{least, most_ > least ? most_ : least + 1};
  }

 private:
  double least_ = std::numeric_limits<double>::quiet_NaN();
  double most_ = least_;
};

}  // namespace sonde
