#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sonde/sim/world/reading.h"

namespace sonde {

class Precision;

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

  /// Writes the variance at each site. It is infinite where an improper prior has had no reading.
  virtual void variances(Attribute attribute, std::span<double> out) const {
    for (std::uint32_t at = 0; at < out.size(); ++at) {
      const Site site{at};
      covariances_at(attribute, site, {&site, 1}, out.subspan(at, 1));
    }
  }

  /// Null unless the inverse of the attribute's covariance is at hand. It lives as the belief does.
  [[nodiscard]] virtual const Precision* precision(Attribute /*attribute*/) const {
    return nullptr;
  }

  /// No reading counts as having a smaller standard deviation than this. That keeps information
  /// finite, and readings at sites that nearly coincide from contradicting one another.
  [[nodiscard]] virtual double resolution(Attribute attribute) const = 0;
};

}  // namespace sonde
