#pragma once

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "sonde/models/bandit/factored_belief.h"

namespace sonde {

/// A process on a grid, as a linear map from standard normal factors to the sites. The map is a
/// Kronecker product of one small matrix an axis, and is never formed. Threads may share it.
///
/// Loadings does the same for two axes; with more, its second matrix would be most of the grid.
class ProductGrid {
 public:
  [[nodiscard]] static std::vector<Option> options();

  /// Throws InputError if the sites are not on a grid, or the field is too rough.
  ProductGrid(const Options& options, const EvenPrior& prior);

  [[nodiscard]] Eigen::Index factors() const { return factors_; }
  [[nodiscard]] Eigen::VectorXd loadings_of(Site site) const;

  /// The map, and its transpose.
  [[nodiscard]] Eigen::VectorXd to_sites(const Eigen::VectorXd& by_factor) const;
  [[nodiscard]] Eigen::VectorXd to_factors(const Eigen::VectorXd& by_site) const;

  /// Whether the covariance has an inverse that rounding does not swamp.
  [[nodiscard]] bool invertible() const { return !inverses_.empty(); }
  [[nodiscard]] Eigen::VectorXd inverse_times(const Eigen::VectorXd& by_site) const;

  /// Worlds that are made a site at a time, from a row of factors for each.
  [[nodiscard]] static std::unique_ptr<Bank> worlds_of(std::shared_ptr<const ProductGrid> grid,
                                                       Eigen::MatrixXd factors, double mean);

 private:
  class Worlds;

  void add_axis(const Options& options, std::span<const double> coordinates, double length);
  void invert();
  [[nodiscard]] Eigen::VectorXd on_nodes(const Eigen::VectorXd& by_site) const;

  // A matrix for each axis. The first axis runs fastest, among both nodes and factors.
  std::vector<Eigen::MatrixXd> loadings_;  ///< A row a factor, a column a line of the grid.
  std::vector<Eigen::MatrixXd> transposes_;
  std::vector<Eigen::MatrixXd> inverses_;
  std::vector<Eigen::Index> node_of_;  ///< By site.
  Eigen::Index nodes_ = 1;
  Eigen::Index factors_ = 1;
};

}  // namespace sonde
