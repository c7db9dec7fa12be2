#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "sonde/sim/world/belief.h"

namespace sonde {

/// Watches for numbers that a normal model all but rules out, such as one in other units. The
/// belief takes them as they are, and one is enough to mislead it.
class OddReadings {
 public:
  void note(const Reading& reading, const Belief& prior);

  /// Names the oddest, if there is any.
  [[nodiscard]] std::optional<std::string> warning(const Domain& domain) const;

 private:
  /// The last that were worked out. On a large map that is slow, so they screen later readings.
  std::map<Attribute, double> sds_;
  std::size_t count_ = 0;
  Reading oddest_;
  double oddest_sds_ = 0;
};

}  // namespace sonde
