#include "sonde/models/bandit/product_grid.h"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "sonde/models/acygp/belief/kernel_factors.h"
#include "sonde/sim/world/lazy_bank.h"

namespace sonde {
namespace {

/// Multiplies by the transpose of the Kronecker product. Each pass deals with the fastest axis, and
/// leaves it the slowest.
Eigen::VectorXd through_axes(std::span<const Eigen::MatrixXd> axes, Eigen::VectorXd vector) {
  Eigen::VectorXd next;
  for (const Eigen::MatrixXd& axis : axes) {
    const Eigen::Index rest = vector.size() / axis.rows();
    next.resize(rest * axis.cols());
    Eigen::Map<Eigen::MatrixXd>(next.data(), rest, axis.cols()).noalias() =
        Eigen::Map<const Eigen::MatrixXd>(vector.data(), axis.rows(), rest).transpose() * axis;
    vector.swap(next);
  }
  return vector;
}

const std::vector<double>* numbers_named(const Domain& domain, const std::string& name) {
  const auto column = std::ranges::find(domain.columns, name, &KnownColumn::name);
  return column == domain.columns.end() ? nullptr
                                        : std::get_if<std::vector<double>>(&column->values);
}

/// Each site's coordinate along each axis.
std::vector<std::vector<double>> grid_coordinates(const Options& options, const Domain& domain) {
  std::vector<std::string> names = options.texts("axes");
  if (names.empty() && domain.positions.empty()) {
    std::ranges::transform(domain.columns, std::back_inserter(names), &KnownColumn::name);
  }
  std::vector<std::vector<double>> axes;
  for (const std::string& name : names) {
    const std::vector<double>* numbers = numbers_named(domain, name);
    if (numbers == nullptr ||
        !std::ranges::all_of(*numbers, [](double x) { return std::isfinite(x); })) {
      options.fail("axes", fmt::format("the sites have no column {} with a number in every row",
                                       in_quotes(name)));
    }
    axes.push_back(*numbers);
  }
  if (axes.empty() && domain.positions.empty()) {
    options.fail("axes", "the sites have neither positions nor columns to place them on a grid");
  }
  if (axes.empty()) {
    axes.resize(2);
    for (const Point point : domain.positions) {
      axes[0].push_back(point.x);
      axes[1].push_back(point.y);
    }
  }
  return axes;
}

}  // namespace

/// It sums over the factors of one axis at a time, from the slowest, and keeps each partial sum for
/// as long as the sites asked for stay on its line.
class ProductGrid::Worlds final : public LazyBank {
 public:
  Worlds(std::shared_ptr<const ProductGrid> grid, Eigen::MatrixXd factors, double mean)
      : LazyBank(factors.rows()),
        grid_(std::move(grid)),
        mean_(mean),
        sums_(grid_->loadings_.size()),
        nodes_(sums_.size(), -1) {
    sums_.push_back(std::move(factors));
  }

  [[nodiscard]] ValueType type(Attribute /*attribute*/) const override { return ValueType::real; }

 private:
  void make_bits(Attribute /*attribute*/, Site /*site*/, std::span<Word> out) const override {
    std::ranges::fill(out, 0);
  }

  void make_reals(Attribute /*attribute*/, Site site, std::span<float> out) const override {
    Eigen::Index stride = grid_->nodes_;
    for (std::size_t axis = nodes_.size(); axis-- > 0;) {
      const Eigen::MatrixXd& loadings = grid_->loadings_[axis];
      stride /= loadings.cols();
      const Eigen::Index node = grid_->node_of_[index(site)] / stride;
      if (std::exchange(nodes_[axis], node) != node) {
        const Eigen::MatrixXd& above = sums_[axis + 1];
        sums_[axis].noalias() = Eigen::Map<const Eigen::MatrixXd>(
                                    above.data(), above.size() / loadings.rows(), loadings.rows()) *
                                loadings.col(node % loadings.cols());
      }
    }
    std::ranges::transform(sums_.front().col(0), out.begin(),
                           [&](double offset) { return static_cast<float>(mean_ + offset); });
  }

  std::shared_ptr<const ProductGrid> grid_;
  double mean_;
  mutable std::vector<Eigen::MatrixXd> sums_;  ///< Over each axis and the slower; then the factors.
  mutable std::vector<Eigen::Index> nodes_;    ///< Of each sum, counted over those same axes.
};

std::vector<Option> ProductGrid::options() {
  return {{.name = "length",
           .type = OptionType::numbers,
           .help = "the kernel's length: one for all axes, or one for each",
           .required = true,
           .above = 0},
          {.name = "axes",
           .type = OptionType::texts,
           .help = "the columns that place each site on the grid; left out, its position, "
                   "or else all its columns"}};
}

ProductGrid::ProductGrid(const Options& options, const EvenPrior& prior) : node_of_(prior.sites()) {
  const std::vector<std::vector<double>> axes = grid_coordinates(options, *prior.domain);
  const std::vector<double> lengths = options.numbers("length");
  if (lengths.size() != 1 && lengths.size() != axes.size()) {
    options.fail("length",
                 fmt::format("give one 'length', or one for each of the {} axes", axes.size()));
  }
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    add_axis(options, axes[axis], lengths[axis % lengths.size()]);
  }
  loadings_.front() *= prior.sd;
  for (const Eigen::MatrixXd& axis : loadings_) {
    transposes_.emplace_back(axis.transpose());
  }
  if (factors_ == nodes_ && nodes_ == prior.sites() &&
      std::ssize(std::set(node_of_.begin(), node_of_.end())) == nodes_) {
    invert();
  }
}

void ProductGrid::add_axis(const Options& options, std::span<const double> coordinates,
                           double length) {
  constexpr Eigen::Index most_factors = 32'768;
  constexpr Eigen::Index most_nodes = 1 << 22;
  constexpr Eigen::Index most_axis_factors = 1024;
  const std::set<double> distinct(coordinates.begin(), coordinates.end());
  Eigen::MatrixXd lines(distinct.size(), 1);
  std::ranges::copy(distinct, lines.data());
  if (lines.size() > most_nodes / nodes_) {
    options.fail("axes", fmt::format("the sites are not on a grid of at most {} points; use acygp",
                                     most_nodes));
  }
  KernelFactors found = factorise({.lengths = {length}}, lines, 1e-10,
                                  std::min({most_factors / factors_, most_axis_factors,
                                            KernelFactors::most_loadings / lines.size()}));
  if (found.left_out.size() > 0) {
    options.fail("length",
                 fmt::format("a field this rough is past the limit of {} factors, or of {} along "
                             "an axis; use fewer points or a longer 'length'",
                             most_factors, most_axis_factors));
  }
  const std::span<const double> sorted(lines.data(), distinct.size());
  for (std::size_t site = 0; site < coordinates.size(); ++site) {
    node_of_[site] +=
        nodes_ * (std::ranges::lower_bound(sorted, coordinates[site]) - sorted.begin());
  }
  nodes_ *= lines.size();
  factors_ *= found.loadings.rows();
  loadings_.push_back(std::move(found.loadings));
}

void ProductGrid::invert() {
  double condition = 1;
  for (const Eigen::MatrixXd& axis : loadings_) {
    const Eigen::MatrixXd covariance = axis.transpose() * axis;
    inverses_.emplace_back(
        covariance.llt().solve(Eigen::MatrixXd::Identity(axis.cols(), axis.cols())));
    condition *= covariance.norm() * inverses_.back().norm();
  }
  if (!(condition < 1e14)) {
    inverses_.clear();
  }
}

Eigen::VectorXd ProductGrid::loadings_of(Site site) const {
  Eigen::VectorXd product(factors_);
  product[0] = 1;
  Eigen::Index node = node_of_[index(site)];
  Eigen::Index filled = 1;
  for (const Eigen::MatrixXd& axis : loadings_) {
    for (Eigen::Index factor = axis.rows(); factor-- > 0;) {
      product.segment(factor * filled, filled) =
          axis(factor, node % axis.cols()) * product.head(filled);
    }
    node /= axis.cols();
    filled *= axis.rows();
  }
  return product;
}

Eigen::VectorXd ProductGrid::on_nodes(const Eigen::VectorXd& by_site) const {
  Eigen::VectorXd by_node = Eigen::VectorXd::Zero(nodes_);
  for (Eigen::Index site = 0; const Eigen::Index node : node_of_) {
    by_node[node] += by_site[site++];
  }
  return by_node;
}

Eigen::VectorXd ProductGrid::to_sites(const Eigen::VectorXd& by_factor) const {
  return through_axes(loadings_, by_factor)(std::span(node_of_));
}

Eigen::VectorXd ProductGrid::to_factors(const Eigen::VectorXd& by_site) const {
  return through_axes(transposes_, on_nodes(by_site));
}

Eigen::VectorXd ProductGrid::inverse_times(const Eigen::VectorXd& by_site) const {
  return through_axes(inverses_, on_nodes(by_site))(std::span(node_of_));
}

std::unique_ptr<Bank> ProductGrid::worlds_of(std::shared_ptr<const ProductGrid> grid,
                                             Eigen::MatrixXd factors, double mean) {
  return std::make_unique<Worlds>(std::move(grid), std::move(factors), mean);
}

}  // namespace sonde
