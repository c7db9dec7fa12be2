#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/models/acygp/belief/kernel_factors.h"
#include "sonde/models/bandit/models.h"
#include "sonde/models/bandit/product_grid.h"

namespace sonde {
namespace {

/// The readings so far, pooled by site, so that nothing grows with repeats.
struct PooledSites {
  struct Pool {
    Site site{};
    double precision = 0;
    double mean = 0;  ///< Less the prior's.
  };

  void take(const ProductGrid& grid, Site site, double offset, double variance) {
    const auto pool = std::ranges::find(pools, site, &Pool::site);
    if (pool == pools.end()) {
      extend(grid.loadings_of(site), variance);
      pools.push_back({site, 1 / variance, offset});
      return;
    }
    const double share = 1 / (1 + variance * pool->precision);
    const Eigen::Index rest = pools.end() - pool;
    add_outer_product(lower.bottomRightCorner(rest, rest),
                      std::sqrt(share / pool->precision) * Eigen::VectorXd::Unit(rest, 0), -1);
    pool->mean += share * (offset - pool->mean);
    pool->precision += 1 / variance;
  }

  void extend(const Eigen::VectorXd& column, double variance) {
    const Eigen::Index count = lower.rows();
    Eigen::VectorXd row = loadings->transpose() * column;
    solve_lower(lower, row);
    lower.conservativeResizeLike(Eigen::MatrixXd::Zero(count + 1, count + 1));
    lower.row(count).head(count) = row;
    lower(count, count) =
        std::sqrt(variance + std::max(column.squaredNorm() - row.squaredNorm(), 0.0));
    auto wider = std::make_shared<Eigen::MatrixXd>(column.size(), count + 1);
    wider->leftCols(count) = *loadings;
    wider->col(count) = column;
    loadings = std::move(wider);
  }

  /// Turns surprises, a row a pool, into the weights of `loadings` that they add to the factors.
  void solve(const Eigen::Ref<Eigen::MatrixXd>& surprises) const {
    solve_lower(lower, surprises);
    solve_upper(lower, surprises);
  }

  std::shared_ptr<const Eigen::MatrixXd> loadings;  ///< A row a factor, a column a pool.
  std::vector<Pool> pools;
  Eigen::MatrixXd lower;  ///< The Cholesky factor of the prior covariance of the pools' means.
};

class GridFieldBelief final : public FactoredBelief {
 public:
  GridFieldBelief(const EvenPrior& prior, std::shared_ptr<const ProductGrid> grid, PooledSites read)
      : FactoredBelief(prior), grid_(std::move(grid)), read_(std::move(read)) {}

  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    PooledSites read = read_;
    for (const auto& [probe, value] : readings) {
      if (value) {
        read.take(*grid_, probe.site, *value - prior().mean, std::pow(prior().noise_of(probe), 2));
      }
    }
    return std::make_shared<GridFieldBelief>(prior(), grid_, std::move(read));
  }

  // One world is wanted whole. Of many, few sites may be.
  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    const Eigen::MatrixXd factors = draw_factors(static_cast<Eigen::Index>(worlds), key);
    return worlds == 1 ? bank_of(grid_->to_sites(factors))
                       : ProductGrid::worlds_of(grid_, factors.transpose(), prior().mean);
  }

  void covariances_at(Attribute /*attribute*/, Site site, std::span<const Site> others,
                      std::span<double> out) const override {
    const Eigen::VectorXd left = unexplained(grid_->loadings_of(site));
    std::ranges::transform(others, out.begin(),
                           [&](Site other) { return grid_->loadings_of(other).dot(left); });
  }

  void variances(Attribute /*attribute*/, std::span<double> out) const override {
    Eigen::MatrixXd explained = read_.loadings->transpose();
    solve_lower(read_.lower, explained);
    Eigen::ArrayXd left = Eigen::ArrayXd::Constant(prior().sites(), prior().sd * prior().sd);
    for (const auto row : explained.rowwise()) {
      left -= grid_->to_sites(row).array().square();
    }
    Eigen::Map<Eigen::ArrayXd>(out.data(), left.size()) = left.max(0);
  }

  [[nodiscard]] const Precision* precision(Attribute /*attribute*/) const override {
    return grid_->invertible() ? this : nullptr;
  }

  void times(std::span<const double> vector, std::span<double> out) const override {
    std::ranges::copy(
        grid_->inverse_times(Eigen::Map<const Eigen::VectorXd>(vector.data(), prior().sites())),
        out.begin());
    for (const PooledSites::Pool& pool : read_.pools) {
      out[index(pool.site)] += pool.precision * vector[index(pool.site)];
    }
  }

 private:
  /// By Matheron's rule: a prior draw moves by what the readings differ from its own noisy ones.
  [[nodiscard]] Eigen::MatrixXd draw_factors(Eigen::Index worlds, Key key) const {
    RandomStream random(key);
    Eigen::MatrixXd factors = standard_normals(grid_->factors(), worlds, random).cast<double>();
    Eigen::MatrixXd surprises = standard_normals(read_.lower.rows(), worlds, random).cast<double>();
    for (Eigen::Index at = 0; const PooledSites::Pool& pool : read_.pools) {
      auto row = surprises.row(at++).array();
      row = pool.mean + row / std::sqrt(pool.precision);
    }
    surprises.noalias() -= read_.loadings->transpose() * factors;
    read_.solve(surprises);
    factors.noalias() += *read_.loadings * surprises;
    return factors;
  }

  /// The factors' posterior covariance times a vector.
  [[nodiscard]] Eigen::VectorXd unexplained(const Eigen::VectorXd& by_factor) const {
    Eigen::VectorXd weights = read_.loadings->transpose() * by_factor;
    read_.solve(weights);
    return by_factor - *read_.loadings * weights;
  }

  [[nodiscard]] Eigen::VectorXd shifts() const override {
    Eigen::VectorXd weights(read_.lower.rows());
    std::ranges::transform(read_.pools, weights.begin(), &PooledSites::Pool::mean);
    read_.solve(weights);
    return grid_->to_sites(*read_.loadings * weights);
  }

  [[nodiscard]] Eigen::VectorXd covariance_times(const Eigen::VectorXd& vector) const override {
    return grid_->to_sites(unexplained(grid_->to_factors(vector)));
  }

  std::shared_ptr<const ProductGrid> grid_;
  PooledSites read_;
};

std::shared_ptr<const Belief> make_grid_field(const Options& options,
                                              std::shared_ptr<const Domain> domain) {
  const EvenPrior prior(options, std::move(domain));
  const auto grid = std::make_shared<const ProductGrid>(options, prior);
  return std::make_shared<GridFieldBelief>(
      prior, grid, PooledSites{.loadings = std::make_shared<Eigen::MatrixXd>(grid->factors(), 0)});
}

}  // namespace

ModelKind grid_field_model() {
  std::vector<Option> options = ProductGrid::options();
  std::ranges::move(EvenPrior::options(), std::back_inserter(options));
  return {.name = "grid-field",
          .help = "a smooth Gaussian process on a grid with any number of axes",
          .options = std::move(options),
          .needs_positions = false,
          .make = make_grid_field};
}

}  // namespace sonde
