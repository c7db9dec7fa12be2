#include "sonde/sim/query/regression/correlations.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sonde {
namespace {

using Eigen::Index;

/// Outweighs rounding, if two readings always agree.
constexpr float correlation_ridge = 1e-4F;

constexpr Index strip_rows = 32;

/// Cholesky's method, a strip of a column at a time, which at these sizes is several times as fast
/// as Eigen's. `lower` has strip_rows spare rows of zeros.
void factorise_in_strips(Eigen::Map<Eigen::MatrixXf>& lower) {
  for (Index at = 0; at < lower.cols(); ++at) {
    float scale = 0;
    for (Index first = at; first < lower.cols(); first += strip_rows) {
      Eigen::Vector<float, strip_rows> strip = lower.col(at).segment<strip_rows>(first);
      for (Index earlier = 0; earlier < at; ++earlier) {
        strip -= lower(at, earlier) * lower.col(earlier).segment<strip_rows>(first);
      }
      if (first == at) {
        scale = 1 / std::sqrt(std::max(strip[0], correlation_ridge));
      }
      lower.col(at).segment<strip_rows>(first) = scale * strip;
    }
    lower(at, at) = 1 / scale;
  }
}

}  // namespace

void Correlations::add(const Regressor& regressor) {
  constexpr std::size_t most_rows = 2048;
  regressors_.push_back(regressor);
  if (regressors_.size() <= most_rows) {
    kept_.resize(kept_.size() + regressors_.size(), std::numeric_limits<float>::quiet_NaN());
  }
}

inline float Correlations::between(std::uint32_t a, std::uint32_t b) {
  const std::size_t row = std::max(a, b);
  const std::size_t at = row * (row + 1) / 2 + std::min(a, b);
  if (at < kept_.size() && !std::isnan(kept_[at])) {
    return kept_[at];
  }
  const auto found = static_cast<float>(covariance(regressors_[a], regressors_[b]));
  if (at < kept_.size()) {
    kept_[at] = found;
  }
  return found;
}

Eigen::MatrixXf Correlations::root(std::span<const std::uint32_t> numbers) {
  const Index size = std::ssize(numbers);
  room_.assign(static_cast<std::size_t>((size + strip_rows) * size), 0);
  Eigen::Map<Eigen::MatrixXf> lower(room_.data(), size + strip_rows, size);
  for (Index b = 0; b < size; ++b) {
    lower(b, b) = 1 + correlation_ridge;
    for (Index a = b + 1; a < size; ++a) {
      lower(a, b) = between(numbers[a], numbers[b]);
    }
  }
  factorise_in_strips(lower);
  return lower.topRows(size);
}

}  // namespace sonde
