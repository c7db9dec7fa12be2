#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <optional>

#include "sonde/models/acygp/climb.h"
#include "sonde/models/acygp/homogeneous/panel.h"

namespace sonde {

/// The weights w within `limits` that minimise wᵀ gram w - 2 wᵀ target.
[[nodiscard]] Eigen::VectorXd bounded_least_squares(const Eigen::MatrixXd& gram,
                                                    const Eigen::VectorXd& target,
                                                    const Limits& limits);

/// The limits that the rules put on the weight of each parent of `child`, in the user's units.
[[nodiscard]] Limits weight_limits(const ModelSpec& spec, std::size_t child);

/// The part of one attribute's law that has a closed form once its kernel and noise ratio are
/// chosen: its weights and variance, within what the spec allows.
///
/// A mean that is left open is the mean of the readings where the parents are at their own means.
/// The likeliest one is much noisier in a table that spans few lengths.
class Regression {
 public:
  struct Solution {
    StandardLaw law;  ///< But for its kernel.
    double likelihood = 0;
    /// Where a limit on the white noise ties the variance to the ratio, the derivative of the
    /// likelihood by the log ratio through that tie.
    double tie_slope = 0;
  };

  Regression(const ModelSpec& spec, const StandardTable& table, std::size_t child);

  [[nodiscard]] Solution solve(const GramMoments& moments, AttributeSet parents) const;

  /// That of solve(), several times as fast if no weight of `parents` has a limit.
  [[nodiscard]] double likelihood(const GramMoments& moments, AttributeSet parents) const;

  [[nodiscard]] double least_ratio() const { return least_ratio_; }
  [[nodiscard]] double most_ratio() const { return most_ratio_; }

 private:
  struct Spread {
    double variance = 0;
    double likelihood = 0;
    double tie_slope = 0;
  };

  /// The best, for a residual whose whitened squares have this sum.
  [[nodiscard]] Spread spread(const GramMoments& moments, double squares) const;

  Eigen::Index child_;
  Limits weights_;
  AttributeSet limited_ = 0;  ///< The parents whose weights have a limit.
  Eigen::VectorXd offsets_;   ///< Added to the columns, they leave a residual with mean 0.
  std::optional<double> variance_;
  double least_white_ = 0;
  bool white_fixed_ = false;
  double least_ratio_ = least_noise_ratio;
  double most_ratio_ = 1e4;
};

}  // namespace sonde
