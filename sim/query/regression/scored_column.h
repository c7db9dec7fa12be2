#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "sonde/sim/query/answers.h"
#include "sonde/sim/query/regression/regressor.h"

namespace sonde {

/// A value in each drawn world, turned into regressors: columns with mean 0 and variance 1 that are
/// uncorrelated. A category has one for each label but one. A number has its normal score, which no
/// skew or outlier disturbs, and then its curve: the square of that. A constant has none.
class ScoredColumn {
 public:
  enum class Kind { number, category };

  /// `slices` are the normal_slices() of as many as there are worlds.
  ScoredColumn(const Column& values, Kind kind, const Eigen::VectorXd& slices, Arena& arena);

  /// How many regressors there are, not counting a curve.
  [[nodiscard]] Eigen::Index size() const { return size_; }
  [[nodiscard]] bool has_curve() const { return columns_.cols() > size_; }
  /// It has numbers unless the values were Bits.
  [[nodiscard]] Regressor operator[](Eigen::Index regressor) const;

  /// A regressor at the value that is nearest to `value`.
  [[nodiscard]] double at(double value, Eigen::Index regressor) const;

  /// The value whose first regressor is nearest to `score`. It must be a number.
  [[nodiscard]] double value_scoring(double score) const;

  /// The distinct values, rising, and the share of the worlds that have each.
  [[nodiscard]] std::span<const double> values() const { return values_; }
  [[nodiscard]] std::span<const double> shares() const { return shares_; }

  /// The share of a normal variable's variance that is left once a number's ties are averaged.
  [[nodiscard]] double untied() const { return untied_; }

  /// Some worlds, and a value that stands for theirs.
  struct Lump {
    double value = 0;
    double share = 0;
    std::vector<Word> worlds;
  };

  /// A few that cover all the worlds; none for a number that has no heavy ties.
  [[nodiscard]] std::span<const Lump> lumps() const { return lumps_; }

 private:
  void score_flags(Bits flags);
  [[nodiscard]] Eigen::MatrixXd normal_scores(const Eigen::VectorXd& slices);
  void find_lumps(std::span<const std::uint32_t> codes, Kind kind);

  std::size_t worlds_;
  std::vector<double> values_;
  std::vector<double> shares_;
  double untied_ = 1;
  Eigen::Index size_ = 0;
  Eigen::MatrixXd table_;    ///< A row a distinct value.
  Eigen::MatrixXf columns_;  ///< A row a world; empty for Bits.
  std::vector<Lump> lumps_;
};

}  // namespace sonde
