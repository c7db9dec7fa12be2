#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "sonde/sim/world/belief.h"

namespace sonde {

/// Watches for numbers that a model all but rules out, such as one in other units. The belief takes
/// them as they are, and one is enough to mislead it.
class OddReadings {
 public:
  void note(const Reading& reading, const Belief& prior);

  /// Names the oddest, if there is any.
  [[nodiscard]] std::optional<std::string> warning(const Domain& domain) const;

 private:
  void note_normal(const Reading& reading, double value, const Gaussian& normal);
  void note_drawn(const Reading& reading, double value, const Belief& prior);

  /// The last that were worked out. On a large map that is slow, so they screen later readings.
  std::map<Attribute, double> sds_;
  std::map<Attribute, std::pair<double, double>> ranges_;  ///< Likewise, if it is not normal.
  std::size_t count_ = 0;
  Reading oddest_;
  double oddest_sds_ = 0;  ///< 0 if the model is not normal, and then it is the first odd one.
};

}  // namespace sonde
