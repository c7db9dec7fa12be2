#pragma once

#include <span>

#include "sonde/sim/world/reading.h"

namespace sonde {

/// The joint normal law of a belief's real attributes, as an operator. Threads may share it.
/// Every attribute passed to it is real.
class Gaussian {
 public:
  virtual ~Gaussian() = default;

  /// One for each site. They live as long as the belief.
  [[nodiscard]] virtual std::span<const double> means(Attribute attribute) const = 0;

  /// Writes the covariance of `sum` with the attribute at each site.
  virtual void covariances(std::span<const Term> sum, Attribute attribute,
                           std::span<double> out) const = 0;

  /// No reading counts as having a smaller standard deviation than this. That keeps information
  /// finite, and readings at sites that nearly coincide from contradicting one another.
  [[nodiscard]] virtual double resolution(Attribute attribute) const = 0;
};

}  // namespace sonde
