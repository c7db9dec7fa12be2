#include "sonde/models/acygp/heterogeneous/process.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>

namespace sonde {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

auto lower(const MatrixXd& matrix) { return matrix.triangularView<Eigen::Lower>(); }
auto transposed(const MatrixXd& lower) { return lower.transpose().triangularView<Eigen::Upper>(); }

/// The inverse R of a lower triangular L with `matrix` = L S Lᵀ, where S is diagonal, with 1 in its
/// first `positive` places and -1 in the rest. Empty if there is no such L.
std::optional<MatrixXd> inverse_root(const MatrixXd& matrix, Index positive) {
  constexpr Index small = 24;
  const Index size = matrix.rows();
  if (positive == 0 && size > 0) {
    return inverse_root(-matrix, size);
  }
  if (positive == size && size <= small) {
    const Eigen::LLT<MatrixXd> factor(matrix);
    return factor.info() == Eigen::Success
               ? std::optional<MatrixXd>(factor.matrixL().solve(MatrixXd::Identity(size, size)))
               : std::nullopt;
  }
  const Index head = positive < size ? positive : size / 2;
  const Index tail = size - head;
  const auto first = inverse_root(matrix.topLeftCorner(head, head), head);
  if (!first) {
    return std::nullopt;
  }
  const MatrixXd across = matrix.bottomLeftCorner(tail, head) * transposed(*first);
  MatrixXd rest = matrix.bottomRightCorner(tail, tail);
  rest.selfadjointView<Eigen::Lower>().rankUpdate(across, -1);
  const auto second = inverse_root(rest, positive - head);
  if (!second) {
    return std::nullopt;
  }
  MatrixXd root = MatrixXd::Zero(size, size);
  root.topLeftCorner(head, head) = *first;
  root.bottomRightCorner(tail, tail) = *second;
  root.bottomLeftCorner(tail, head) -= lower(*second) * MatrixXd(across * lower(*first));
  return root;
}

ArrayXd row_squares(const MatrixXd& matrix) { return matrix.rowwise().squaredNorm(); }

double log_determinant_from(const MatrixXd& inverse_root) {
  return -2 * inverse_root.diagonal().array().log().sum();
}

/// Calls `predict` on a few inputs at a time, which bounds the memory.
template <class Predict>
RowMoments in_batches(const MatrixXd& inputs, const Predict& predict) {
  constexpr Index batch = 512;
  RowMoments all{ArrayXd(inputs.rows()), ArrayXd(inputs.rows())};
  for (Index first = 0; first < inputs.rows(); first += batch) {
    const Index count = std::min(batch, inputs.rows() - first);
    const RowMoments some = predict(inputs.middleRows(first, count));
    all.means.middleRows(first, count) = some.means;
    all.variances.middleRows(first, count) = some.variances;
  }
  return all;
}

struct BlockPrior final : ProcessPrior {
  BlockPrior(const ProcessLayout& laid_out, Kernel correlation, double sd)
      : layout(laid_out),
        kernel(std::move(correlation)),
        variance(sd * sd),
        inputs((*layout.inputs)(layout.rows, Eigen::all)) {
    for (const ProcessLayout::Block& block : layout.blocks) {
      const MatrixXd own = inputs(block.heard, Eigen::all);
      covariances.emplace_back(variance * kernel.correlations(own, own));
    }
  }

  [[nodiscard]] std::unique_ptr<NoisyProcess> with(const ArrayXd& noises) const override;

  const ProcessLayout& layout;
  Kernel kernel;
  double variance;
  MatrixXd inputs;
  std::vector<MatrixXd> covariances;
};

class NoisyBlocks final : public NoisyProcess {
 public:
  NoisyBlocks(const BlockPrior& prior, Index rows) : prior_(prior) { diagonal.resize(rows); }

  /// Returns whether the posterior is proper.
  bool add_block(const RowList& heard, const MatrixXd& covariance, const ArrayXd& noises) {
    Block block{.order = RowList(heard.size()), .signs = VectorXd::Ones(std::ssize(heard))};
    std::iota(block.order.begin(), block.order.end(), 0);
    const Index negative = std::ssize(
        std::ranges::stable_partition(block.order, [&](Index i) { return noises[heard[i]] > 0; }));
    block.signs.tail(negative).setConstant(-1);
    for (const Index i : block.order) {
      block.heard.push_back(heard[i]);
    }
    MatrixXd noisy = covariance(block.order, block.order);
    noisy.diagonal() += noises(block.heard).matrix();
    std::optional<MatrixXd> root = inverse_root(noisy, noisy.rows() - negative);
    if (!root) {
      return false;
    }
    block.root = std::move(*root);
    diagonal(block.heard) = VectorXd(block.root.cwiseAbs2().transpose() * block.signs);
    log_determinant += log_determinant_from(block.root);
    blocks_.push_back(std::move(block));
    return true;
  }

  [[nodiscard]] MatrixXd solve(const MatrixXd& targets) const override {
    MatrixXd pulls(targets.rows(), targets.cols());
    for (const auto& [order, heard, signs, root] : blocks_) {
      const MatrixXd half = signs.asDiagonal() * (root * MatrixXd(targets(heard, Eigen::all)));
      pulls(heard, Eigen::all) = MatrixXd(root.transpose() * half);
    }
    return pulls;
  }

  [[nodiscard]] ProcessGradient gradient(const VectorXd& pulls) const override {
    ProcessGradient sum{.kernel = VectorXd::Zero(prior_.kernel.parameters().size())};
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      const auto& [order, heard, signs, root] = blocks_[i];
      const VectorXd own = pulls(heard);
      const MatrixXd inputs = prior_.inputs(heard, Eigen::all);
      MatrixXd weights = own * own.transpose();
      weights.noalias() -= transposed(root) * MatrixXd(signs.asDiagonal() * root);
      sum.sd += weights.cwiseProduct(prior_.covariances[i](order, order)).sum();
      sum.kernel += prior_.variance / 2 * prior_.kernel.gradient(inputs, inputs, weights);
    }
    return sum;
  }

  [[nodiscard]] RowMoments elsewhere(std::size_t at, const VectorXd& pulls) const override {
    const Block& block = blocks_[at];
    const MatrixXd inputs = prior_.inputs(block.heard, Eigen::all);
    const VectorXd own = pulls(block.heard);
    const ProcessLayout& layout = prior_.layout;
    return in_batches(
        (*layout.inputs)(layout.blocks[at].elsewhere, Eigen::all), [&](const MatrixXd& others) {
          const MatrixXd across = prior_.variance * prior_.kernel.correlations(others, inputs);
          const MatrixXd explained = across * transposed(block.root);
          return RowMoments{VectorXd(across * own),
                            prior_.variance - (explained.cwiseAbs2() * block.signs).array()};
        });
  }

 private:
  /// A is rootᵀ signs root, with the rows of negative noise last.
  struct Block {
    RowList order;
    RowList heard;
    VectorXd signs;
    MatrixXd root;
  };

  const BlockPrior& prior_;
  std::vector<Block> blocks_;
};

std::unique_ptr<NoisyProcess> BlockPrior::with(const ArrayXd& noises) const {
  auto noisy = std::make_unique<NoisyBlocks>(*this, noises.size());
  for (std::size_t i = 0; i < covariances.size(); ++i) {
    if (!noisy->add_block(layout.blocks[i].heard, covariances[i], noises)) {
      return nullptr;
    }
  }
  return noisy;
}

/// The process is `features` times standard normal numbers. What those leave of its variance is
/// independent from row to row (the FITC approximation).
struct InducingPrior final : ProcessPrior {
  InducingPrior(const ProcessLayout& laid_out, Kernel correlation, double process_sd)
      : layout(laid_out),
        kernel(std::move(correlation)),
        sd(process_sd),
        inputs((*layout.inputs)(layout.rows, Eigen::all)) {
    constexpr double jitter = 1e-7;
    MatrixXd among = kernel.correlations(layout.inducing, layout.inducing);
    among.diagonal().array() += jitter;
    root = inverse_root(among, among.rows()).value();
    features = features_at(inputs);
    left = left_by(features);
  }

  [[nodiscard]] MatrixXd features_at(const MatrixXd& places) const {
    return sd * kernel.correlations(places, layout.inducing) * transposed(root);
  }
  [[nodiscard]] ArrayXd left_by(const MatrixXd& some) const {
    return (sd * sd - row_squares(some)).max(0);
  }
  [[nodiscard]] std::unique_ptr<NoisyProcess> with(const ArrayXd& noises) const override;

  const ProcessLayout& layout;
  Kernel kernel;
  double sd;
  MatrixXd inputs;
  MatrixXd root;  ///< The inverse root of the correlations among the inducing points.
  MatrixXd features;
  ArrayXd left;
};

class NoisyFeatures final : public NoisyProcess {
 public:
  NoisyFeatures(const InducingPrior& prior, VectorXd precisions, MatrixXd root)
      : prior_(prior), precisions_(std::move(precisions)), root_(std::move(root)) {
    const ArrayXd unsure = in_batches(prior.features, [&](const MatrixXd& some) {
                             return RowMoments{ArrayXd::Zero(some.rows()), variances_of(some)};
                           }).variances;
    diagonal = precisions_.array() * (1 - precisions_.array() * unsure);
    log_determinant = log_determinant_from(root_) - precisions_.array().abs().log().sum();
  }

  [[nodiscard]] MatrixXd solve(const MatrixXd& targets) const override {
    const MatrixXd heard =
        prior_.features.transpose() * MatrixXd(precisions_.asDiagonal() * targets);
    const MatrixXd fitted = prior_.features * MatrixXd(root_.transpose() * (root_ * heard));
    return precisions_.asDiagonal() * (targets - fitted);
  }

  [[nodiscard]] ProcessGradient gradient(const VectorXd& pulls) const override {
    const MatrixXd& features = prior_.features;
    const MatrixXd& inducing = prior_.layout.inducing;
    const VectorXd by_own = pulls.array().square() - diagonal;
    MatrixXd by_features = features * MatrixXd(root_.transpose() * root_);
    by_features = -(precisions_.asDiagonal() * by_features + by_own.asDiagonal() * features);
    by_features.noalias() += pulls * (features.transpose() * pulls).transpose();
    const MatrixXd inner = features.transpose() * by_features;
    const MatrixXd by_across = by_features * lower(prior_.root);
    const MatrixXd by_among = prior_.root.transpose() * inner * prior_.root;
    return {.sd = inner.trace() + prior_.sd * prior_.sd * by_own.sum(),
            .kernel = prior_.sd * prior_.kernel.gradient(prior_.inputs, inducing, by_across) -
                      prior_.kernel.gradient(inducing, inducing, by_among) / 2};
  }

  [[nodiscard]] RowMoments elsewhere(std::size_t at, const VectorXd& pulls) const override {
    const VectorXd factors = prior_.features.transpose() * pulls;
    const ProcessLayout& layout = prior_.layout;
    return in_batches((*layout.inputs)(layout.blocks[at].elsewhere, Eigen::all),
                      [&](const MatrixXd& others) {
                        const MatrixXd features = prior_.features_at(others);
                        return RowMoments{VectorXd(features * factors),
                                          prior_.left_by(features) + variances_of(features)};
                      });
  }

 private:
  [[nodiscard]] ArrayXd variances_of(const MatrixXd& features) const {
    const MatrixXd spread = features * transposed(root_);
    return row_squares(spread);
  }

  const InducingPrior& prior_;
  VectorXd precisions_;
  MatrixXd root_;  ///< The inverse root of the posterior precision of the standard normal numbers.
};

std::unique_ptr<NoisyProcess> InducingPrior::with(const ArrayXd& noises) const {
  constexpr Index batch = 512;
  if ((noises * (noises + left) <= 0).any()) {
    return nullptr;
  }
  VectorXd precisions = 1 / (noises + left);
  MatrixXd gram = MatrixXd::Identity(features.cols(), features.cols());
  for (Index first = 0; first < features.rows(); first += batch) {
    const auto some = features.middleRows(first, std::min(batch, features.rows() - first));
    const MatrixXd weighted = precisions.segment(first, some.rows()).asDiagonal() * some;
    gram.triangularView<Eigen::Lower>() += some.transpose() * weighted;
  }
  std::optional<MatrixXd> posterior = inverse_root(gram, gram.rows());
  return posterior
             ? std::make_unique<NoisyFeatures>(*this, std::move(precisions), std::move(*posterior))
             : nullptr;
}

}  // namespace

std::unique_ptr<ProcessPrior> process_prior(const ProcessLayout& layout, const Kernel& kernel,
                                            double sd) {
  if (layout.inducing.rows() > 0) {
    return std::make_unique<InducingPrior>(layout, kernel, sd);
  }
  return std::make_unique<BlockPrior>(layout, kernel, sd);
}

RowMoments cavities_of(const ProcessLayout& layout, const Kernel& kernel, double sd,
                       const GaussianSites& sites) {
  sd = std::max(sd, 1e-60);
  const double weakest = 1e-6 / (sd * sd);
  const double surest = 1e-10 * sd * sd;
  const std::unique_ptr<ProcessPrior> prior = process_prior(layout, kernel, sd);
  const Eigen::ArrayXXd blank(layout.inputs->rows(), sites.shifts.cols());
  RowMoments cavities{blank, blank};
  for (Index j = 0; j < blank.cols(); ++j) {
    ArrayXd precisions = sites.precisions.col(j);
    precisions = (precisions.abs() < weakest).select(weakest, precisions);
    std::unique_ptr<NoisyProcess> noisy = prior->with(surest + 1 / precisions);
    if (!noisy) {
      precisions = precisions.max(weakest);
      noisy = prior->with(surest + 1 / precisions);
    }
    if (!noisy) {
      throw std::runtime_error("a covariance is not positive definite");
    }
    const ArrayXd targets = sites.shifts.col(j) / precisions;
    const VectorXd pulls = noisy->solve(targets.matrix());
    cavities.means(layout.rows, j) = targets - pulls.array() / noisy->diagonal;
    cavities.variances(layout.rows, j) = 1 / noisy->diagonal - 1 / precisions;
    for (std::size_t block = 0; block < layout.blocks.size(); ++block) {
      const RowMoments others = noisy->elsewhere(block, pulls);
      cavities.means(layout.blocks[block].elsewhere, j) = others.means;
      cavities.variances(layout.blocks[block].elsewhere, j) = others.variances;
    }
  }
  cavities.variances = cavities.variances.max(surest).min(4 * sd * sd);
  return cavities;
}

}  // namespace sonde
