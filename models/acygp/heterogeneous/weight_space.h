#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <optional>
#include <vector>

#include "sonde/models/acygp/heterogeneous/mixed_table.h"
#include "sonde/models/acygp/law.h"

namespace sonde {

[[nodiscard]] AttributeSet parents_in(const AttributeLaw& law);

/// The means and weights that a spec leaves open to one child, as standardised coefficients with a
/// weak normal prior. Coefficients have a column for each latent value, and a row for each
/// regressor: first a constant, then the terms of every attribute. Those of no parent are 0.
class WeightSpace {
 public:
  /// A parent's usual change should move a child by no more than a few of its own usual changes.
  static constexpr double prior_sd = 3;

  WeightSpace(const MixedTable& table, std::size_t child);

  [[nodiscard]] Eigen::Index regressors() const { return factors_.size(); }
  [[nodiscard]] RowList regressors_of(AttributeSet parents) const;

  /// The regressors at rows with these terms. Times the coefficients, they give the latent values
  /// less the processes and the column's centre.
  [[nodiscard]] RowMoments standardise(const RowMoments& terms) const;

  struct Best {
    Eigen::MatrixXd coefficients;
    double misfit = 0;  ///< Minus twice the log of the likelihood times the prior.
  };

  /// Generalised least squares within the rules. For each latent value, `grams` has the inner
  /// products of the regressors and, last, the target; only those of these parents are looked at.
  /// Empty if they are not positive definite.
  [[nodiscard]] std::optional<Best> best(AttributeSet parents,
                                         const std::vector<Eigen::MatrixXd>& grams) const;

  /// How many coefficients of each latent value are learned, on average.
  [[nodiscard]] double open(AttributeSet parents) const;

  [[nodiscard]] static double log_prior(const Eigen::MatrixXd& coefficients);

  [[nodiscard]] Eigen::MatrixXd coefficients(const AttributeLaw& law) const;
  /// A law with only its mean and parents set.
  [[nodiscard]] AttributeLaw law(AttributeSet parents, const Eigen::MatrixXd& coefficients) const;

 private:
  /// The coefficient of one latent value is at least that of another.
  struct Precedence {
    Eigen::Index regressor;
    Eigen::Index higher;
    Eigen::Index lower;
  };

  void keep_within_rules(const RowList& used, const std::vector<Eigen::MatrixXd>& covariances,
                         Eigen::MatrixXd& coefficients) const;

  const MixedTable& table_;
  std::size_t child_;
  Eigen::ArrayXd centres_;  ///< A regressor is (term - centre) * factor.
  Eigen::ArrayXd factors_;
  Eigen::ArrayXXd least_;  ///< In the user's units, laid out as coefficients are.
  Eigen::ArrayXXd most_;
  std::vector<Precedence> precedences_;
};

}  // namespace sonde
