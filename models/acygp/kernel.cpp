#include "sonde/models/acygp/kernel.h"

#include <cmath>
#include <numbers>

namespace sonde {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Inputs = Eigen::Ref<const Eigen::MatrixXd>;

/// exp(-x), held above 1e-30 because products of smaller numbers soon become slow subnormal ones.
auto decay(const auto& x) { return (-x.min(69.0)).exp(); }

/// A kernel between every row of `a` and one other point at a time, which keeps its work in cache.
class KernelColumn {
 public:
  KernelColumn(const Kernel& kernel, const Inputs& a)
      : kernel_(kernel), a_(a), offsets_(a.rows(), a.cols()), squares_(a.rows()) {}

  void move_to(const Inputs& b, Index row) {
    squares_.setZero();
    for (Index input = 0; input < a_.cols(); ++input) {
      offsets_.col(input) = (a_.col(input).array() - b(row, input)) * (1 / kernel_.lengths[input]);
      squares_ += offsets_.col(input).square();
    }
  }

  const ArrayXd& correlations() {
    switch (kernel_.kind) {
      case KernelKind::rbf:
        return values_ = decay(squares_ * 0.5);
      case KernelKind::rational_quadratic:
        inner_ = (1 + squares_ * (0.5 / kernel_.shape)).log();
        return values_ = decay(kernel_.shape * inner_);
      case KernelKind::matern12:
        inner_ = squares_.sqrt();
        return values_ = decay(inner_);
      case KernelKind::matern32:
        inner_ = (3 * squares_).sqrt();
        return values_ = (1 + inner_) * decay(inner_);
      case KernelKind::matern52:
        inner_ = (5 * squares_).sqrt();
        return values_ = (1 + inner_ + squares_ * (5.0 / 3)) * decay(inner_);
      case KernelKind::spectral_mixture:
        values_.setZero(a_.rows());
        for (const Wave& wave : kernel_.waves) {
          values_ += envelope(wave) * phases(wave).cos();
        }
    }
    return values_;
  }

  void add_gradient(const Eigen::Ref<const ArrayXd>& weights, Eigen::VectorXd& gradient) {
    correlations();
    const Index inputs = a_.cols();
    switch (kernel_.kind) {
      case KernelKind::rbf:
        falls_ = values_;
        break;
      case KernelKind::rational_quadratic:
        falls_ = values_ / (1 + squares_ * (0.5 / kernel_.shape));
        gradient[inputs] +=
            (weights * (falls_ * squares_ * 0.5 - kernel_.shape * inner_ * values_)).sum();
        break;
      case KernelKind::matern12:
        falls_ = values_ / inner_.max(1e-100);
        break;
      case KernelKind::matern32:
        falls_ = 3 * values_ / (1 + inner_);
        break;
      case KernelKind::matern52:
        falls_ = values_ * (1 + inner_) / (0.6 * (1 + inner_) + squares_);
        break;
      case KernelKind::spectral_mixture:
        add_waves(weights, gradient.tail(gradient.size() - inputs - 1));
    }
    for (Index input = 0; input < inputs; ++input) {
      gradient[input] += (weights * falls_ * offsets_.col(input).square()).sum();
    }
  }

 private:
  static constexpr double turn = 2 * std::numbers::pi;

  [[nodiscard]] ArrayXd envelope(const Wave& wave) const {
    return wave.share * decay(squares_ * (0.5 / (wave.stretch * wave.stretch)));
  }

  [[nodiscard]] ArrayXd phases(const Wave& wave) const {
    ArrayXd sum = ArrayXd::Zero(a_.rows());
    for (Index input = 0; input < a_.cols(); ++input) {
      sum += turn * wave.frequencies[input] * kernel_.lengths[input] * offsets_.col(input);
    }
    return sum;
  }

  void add_waves(const Eigen::Ref<const ArrayXd>& weights, Eigen::Ref<Eigen::VectorXd> gradient) {
    falls_.setZero(a_.rows());
    Index at = 0;
    for (const Wave& wave : kernel_.waves) {
      const ArrayXd height = envelope(wave);
      const ArrayXd phase = phases(wave);
      const ArrayXd part = height * phase.cos();
      const ArrayXd turning = weights * height * phase.sin();
      const double narrowing = 1 / (wave.stretch * wave.stretch);
      falls_ += narrowing * part;
      gradient[at++] += (weights * (part - wave.share * values_)).sum();
      gradient[at++] += narrowing * (weights * part * squares_).sum();
      for (Index input = 0; input < a_.cols(); ++input) {
        gradient[at++] -= turn * kernel_.lengths[input] * (turning * offsets_.col(input)).sum();
      }
    }
  }

  const Kernel& kernel_;
  const Inputs& a_;
  Eigen::ArrayXXd offsets_;  ///< Along each input, in lengths.
  ArrayXd squares_;          ///< r².
  ArrayXd inner_;            ///< A function of r that the value and its derivative share.
  ArrayXd values_;
  ArrayXd falls_;  ///< -2 times the derivative by r².
};

}  // namespace

Eigen::MatrixXd Kernel::correlations(const Inputs& a, const Inputs& b) const {
  Eigen::MatrixXd result(a.rows(), b.rows());
  KernelColumn column(*this, a);
  for (Index row = 0; row < b.rows(); ++row) {
    column.move_to(b, row);
    result.col(row) = column.correlations();
  }
  return result;
}

Eigen::VectorXd Kernel::gradient(const Inputs& a, const Inputs& b, const Inputs& weights) const {
  Eigen::VectorXd result = Eigen::VectorXd::Zero(parameters().size());
  KernelColumn column(*this, a);
  for (Index row = 0; row < b.rows(); ++row) {
    column.move_to(b, row);
    column.add_gradient(weights.col(row).array(), result);
  }
  return result;
}

Eigen::VectorXd Kernel::parameters() const {
  Eigen::VectorXd result(lengths.size() + 1 + waves.size() * (2 + lengths.size()));
  Index at = 0;
  for (const double length : lengths) {
    result[at++] = std::log(length);
  }
  result[at++] = std::log(shape);
  for (const Wave& wave : waves) {
    result[at++] = std::log(wave.share);
    result[at++] = std::log(wave.stretch);
    for (const double frequency : wave.frequencies) {
      result[at++] = frequency;
    }
  }
  return result;
}

void Kernel::set_parameters(const Eigen::VectorXd& parameters) {
  Index at = 0;
  for (double& length : lengths) {
    length = std::exp(parameters[at++]);
  }
  shape = std::exp(parameters[at++]);
  double total = 0;
  for (Wave& wave : waves) {
    wave.share = std::exp(parameters[at++]);
    wave.stretch = std::exp(parameters[at++]);
    for (double& frequency : wave.frequencies) {
      frequency = parameters[at++];
    }
    total += wave.share;
  }
  for (Wave& wave : waves) {
    wave.share /= total;
  }
}

}  // namespace sonde
