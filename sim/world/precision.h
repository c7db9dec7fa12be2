#pragma once

#include <span>
#include <vector>

namespace sonde {

/// The inverse of a normal attribute's covariance over the sites, as an operator. Sites whose
/// values are certain are left out: their rows and columns count as 0. Threads may share it.
class Precision {
 public:
  virtual ~Precision() = default;

  /// Each has a value for every site.
  virtual void times(std::span<const double> vector, std::span<double> out) const = 0;

  /// Writes each site's own entry. Unless it is overridden, that takes a product for each.
  virtual void diagonal(std::span<double> out) const {
    std::vector<double> unit(out.size());
    std::vector<double> column(out.size());
    for (std::size_t site = 0; site < out.size(); ++site) {
      unit[site] = 1;
      times(unit, column);
      unit[site] = 0;
      out[site] = column[site];
    }
  }
};

}  // namespace sonde
