#pragma once

#include <vector>

#include "sonde/sim/world/reading.h"

namespace sonde {

/// A belief may also be one of these: it takes an attribute's units from its readings.
class OpenUnits {
 public:
  virtual ~OpenUnits() = default;

  /// Those that have had no reading, and whose values are until then of an arbitrary size.
  [[nodiscard]] virtual std::vector<Attribute> without_units() const = 0;
};

}  // namespace sonde
