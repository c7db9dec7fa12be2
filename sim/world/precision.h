#pragma once

#include <span>

namespace sonde {

/// The inverse of a normal attribute's covariance over the sites, as an operator. Sites whose
/// values are certain are left out: their rows and columns count as 0. Threads may share it.
class Precision {
 public:
  virtual ~Precision() = default;

  /// Each has a value for every site.
  virtual void times(std::span<const double> vector, std::span<double> out) const = 0;
};

}  // namespace sonde
