#pragma once

#include <algorithm>
#include <span>
#include <vector>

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

  /// Writes the covariance of the attribute at `site` with the same at each of `others`. For a few
  /// sites it may be far quicker than covariances().
  virtual void covariances_at(Attribute attribute, Site site, std::span<const Site> others,
                              std::span<double> out) const {
    std::vector<double> all(means(attribute).size());
    covariances({{{attribute, site}}}, attribute, all);
    std::ranges::transform(others, out.begin(), [&](Site other) { return all[index(other)]; });
  }

  /// No reading counts as having a smaller standard deviation than this. That keeps information
  /// finite, and readings at sites that nearly coincide from contradicting one another.
  [[nodiscard]] virtual double resolution(Attribute attribute) const = 0;
};

}  // namespace sonde
