#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace sonde {

/// A matrix with a row a factor and a column a value of a field.
///
/// On a grid it is never formed: a column is the Kronecker product of a column of `across` and one
/// of `down`, and a vector of factors is a matrix with a row for each factor of `across`.
class Loadings {
 public:
  /// Which columns of `across` and `down` make up a value's.
  struct Node {
    std::uint32_t across = 0;
    std::uint32_t down = 0;
  };

  struct Weighted {
    Eigen::Index value = 0;
    double weight = 0;
  };

  explicit Loadings(Eigen::MatrixXd whole = {})
      : across_(std::move(whole)), down_(Eigen::MatrixXd::Ones(1, 1)) {}
  Loadings(Eigen::MatrixXd across, Eigen::MatrixXd down, std::vector<Node> nodes)
      : across_(std::move(across)), down_(std::move(down)), nodes_(std::move(nodes)) {}

  [[nodiscard]] Eigen::Index factors() const { return across_.rows() * down_.rows(); }

  /// Off a grid, `across` is the whole matrix and `down` is the number 1.
  [[nodiscard]] bool on_grid() const { return !nodes_.empty(); }
  [[nodiscard]] const Eigen::MatrixXd& across() const { return across_; }
  [[nodiscard]] const Eigen::MatrixXd& down() const { return down_; }
  [[nodiscard]] Node node(Eigen::Index value) const {
    return on_grid() ? nodes_[value] : Node{.across = static_cast<std::uint32_t>(value)};
  }

  [[nodiscard]] Eigen::VectorXd column(Eigen::Index value) const;
  [[nodiscard]] Eigen::VectorXd sum(std::span<const Weighted> columns) const;

  /// The product of each column with itself.
  [[nodiscard]] Eigen::VectorXd squares() const;

  /// The product of a column with `direction`.
  [[nodiscard]] double along(const Eigen::VectorXd& direction, Eigen::Index value) const;

  /// Adds the same for every `step`th column from `first` on, for as many as `out` holds.
  void add_along(const Eigen::VectorXd& direction, Eigen::Index first, Eigen::Index step,
                 Eigen::Ref<Eigen::VectorXd> out) const;

 private:
  [[nodiscard]] Eigen::Map<const Eigen::MatrixXd> folded(const Eigen::VectorXd& direction) const {
    return {direction.data(), across_.rows(), down_.rows()};
  }

  Eigen::MatrixXd across_;
  Eigen::MatrixXd down_;
  std::vector<Node> nodes_;
};

}  // namespace sonde
