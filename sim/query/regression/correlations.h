#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <span>
#include <vector>

#include "sonde/sim/query/regression/regressor.h"

namespace sonde {

/// Regressors with variance 1, numbered from 0. A search asks about the same pairs again and
/// again, so the correlations among the first couple of thousand are kept.
class Correlations {
 public:
  /// What it refers to must outlive this.
  void add(const Regressor& regressor);

  [[nodiscard]] std::uint32_t size() const {
    return static_cast<std::uint32_t>(regressors_.size());
  }
  [[nodiscard]] const Regressor& operator[](std::uint32_t number) const {
    return regressors_[number];
  }

  /// The lower triangular root of the correlations of those with these numbers.
  [[nodiscard]] Eigen::MatrixXf root(std::span<const std::uint32_t> numbers);

 private:
  [[nodiscard]] float between(std::uint32_t a, std::uint32_t b);

  std::vector<Regressor> regressors_;
  std::vector<float> kept_;  ///< The rows of a lower triangle; NaN until asked for.
  std::vector<float> room_;
};

}  // namespace sonde
