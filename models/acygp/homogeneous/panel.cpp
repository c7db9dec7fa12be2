#include "sonde/models/acygp/homogeneous/panel.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "sonde/models/acygp/homogeneous/inducing_basis.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The sum over `rows` of the covariance within each, if the filling is one by rows. The
/// variational bound counts it against the white noise alone.
MatrixXd row_covariances(const StandardTable& table, const Filling& filling, const RowList& rows) {
  MatrixXd sum = MatrixXd::Zero(table.values.cols(), table.values.cols());
  for (const Index row : rows) {
    if (const auto found = filling.by_row.find(table.read_in[row]); found != filling.by_row.end()) {
      sum += found->second;
    }
  }
  return sum;
}

double row_covariances_slope(const MatrixXd& sum, const StandardLaw& law) {
  return law.contrast.dot(sum * law.contrast) / (2 * law.variance * law.ratio * law.ratio);
}

class ExactPanel final : public Panel {
 public:
  ExactPanel(const StandardTable& table, const Filling& filling, RowList rows)
      : within_rows_(row_covariances(table, filling, rows)) {
    // Rows with unknown cells go last, where the inverse is cheap.
    std::vector<Index> positions(table.values.rows(), -1);
    for (const TableCell& cell : filling.cells) {
      positions[cell.row] = 0;
    }
    const auto last =
        std::ranges::stable_partition(rows, [&](Index row) { return positions[row] < 0; });
    uncertain_ = std::ssize(last);
    std::ranges::fill(positions, -1);
    for (Index at = 0; at < uncertain_; ++at) {
      positions[last[at]] = at;
    }
    RowList kept;
    for (Index at = 0; at < std::ssize(filling.cells); ++at) {
      if (const auto [row, column] = filling.cells[at]; positions[row] >= 0) {
        kept.push_back(at);
        cells_.push_back({positions[row], column});
      }
    }
    joint_ = filling.joint(kept, kept);
    inputs_ = table.inputs(rows, Eigen::all);
    values_ = filling.values(rows, Eigen::all);
  }

  GramMoments moments(const Kernel& kernel, double ratio) override {
    factor_ = {};  // Its memory serves for the next.
    factor_ = Cholesky(covariances(kernel, ratio));
    whitened_ = factor_.whiten(values_);
    MatrixXd gram = whitened_.transpose() * whitened_ + within_rows_ / ratio;
    const MatrixXd inverse = factor_.inverse_corner(uncertain_);
    for (Index j = 0; j < joint_.cols(); ++j) {
      for (Index i = 0; i < joint_.rows();) {
        const Index column = cells_[i].column;
        double sum = 0;
        for (; i < joint_.rows() && cells_[i].column == column; ++i) {
          sum += joint_(i, j) * inverse(cells_[i].row, cells_[j].row);
        }
        gram(column, cells_[j].column) += sum;
      }
    }
    return {.gram = std::move(gram),
            .complexity = factor_.log_determinant(),
            .rows = static_cast<double>(inputs_.rows()),
            .ratio = ratio};
  }

  /// Twice the derivative by K is K⁻¹ E[r rᵀ] K⁻¹ / variance - K⁻¹, for the residual r.
  [[nodiscard]] Slopes slopes(const StandardLaw& law) const override {
    const VectorXd contrast = law.contrast / std::sqrt(law.variance);
    MatrixXd weights = factor_.inverse();
    RowList touched;
    const MatrixXd spread = residual_covariance(contrast, touched);
    if (!touched.empty()) {
      const MatrixXd reach = weights.rightCols(uncertain_)(Eigen::all, touched);
      weights.triangularView<Eigen::Lower>() -= MatrixXd(reach * spread) * reach.transpose();
    }
    const VectorXd solved = factor_.back_substitute(whitened_ * contrast);
    weights.selfadjointView<Eigen::Lower>().rankUpdate(solved, -1);
    const double by_ratio = -weights.trace() / 2 + row_covariances_slope(within_rows_, law);
    return {.kernel = -symmetric_gradient(law.kernel, inputs_, std::move(weights)) / 2,
            .ratio = by_ratio};
  }

 private:
  /// A grid asks for each kernel with several ratios, so a small panel keeps the last one's.
  MatrixXd covariances(const Kernel& kernel, double ratio) {
    constexpr Index most_rows_kept = 100;
    if (inputs_.rows() > most_rows_kept) {
      return lower_correlations(kernel, inputs_, ratio);
    }
    if (!kernel_ || kernel_->kind != kernel.kind || kernel_->parameters() != kernel.parameters()) {
      kernel_ = kernel;
      correlations_ = lower_correlations(kernel, inputs_, 0);
    }
    MatrixXd lower = correlations_;
    lower.diagonal().array() += ratio;
    return lower;
  }

  /// Among the rows in which it is uncertain, which it lists in `touched`.
  MatrixXd residual_covariance(const VectorXd& contrast, RowList& touched) const {
    RowList parts;
    std::vector<Index> positions(uncertain_, -1);
    for (Index at = 0; at < joint_.rows(); ++at) {
      if (const auto [row, column] = cells_[at]; contrast[column] != 0) {
        parts.push_back(at);
        if (positions[row] < 0) {
          positions[row] = std::ssize(touched);
          touched.push_back(row);
        }
      }
    }
    MatrixXd covariance = MatrixXd::Zero(std::ssize(touched), std::ssize(touched));
    for (const Index j : parts) {
      for (const Index i : parts) {
        covariance(positions[cells_[i].row], positions[cells_[j].row]) +=
            contrast[cells_[i].column] * contrast[cells_[j].column] * joint_(i, j);
      }
    }
    return covariance;
  }

  MatrixXd inputs_;
  MatrixXd values_;
  MatrixXd within_rows_;
  Index uncertain_ = 0;
  std::vector<TableCell> cells_;  ///< Their rows count from the first uncertain one.
  MatrixXd joint_;

  std::optional<Kernel> kernel_;
  MatrixXd correlations_;  ///< Their lower triangle, under that kernel.
  Cholesky factor_;
  MatrixXd whitened_;
};

/// With features V, K is Vᵀ V + ratio I, and all the work is on B = V Vᵀ + ratio I.
class InducedPanel final : public Panel {
 public:
  InducedPanel(const StandardTable& table, const Filling& filling, const RowList& rows,
               MatrixXd inducing)
      : inputs_(table.inputs(rows, Eigen::all)),
        values_(filling.values(rows, Eigen::all)),
        within_rows_(row_covariances(table, filling, rows)),
        inducing_(std::move(inducing)) {}

  GramMoments moments(const Kernel& kernel, double ratio) override {
    basis_.emplace(kernel, ratio, inducing_);
    const Index size = basis_->inputs.rows();
    overlaps_.setZero(size, size);
    projections_.setZero(size, values_.cols());
    for (Index first = 0; first < inputs_.rows(); first += InducingBasis::batch) {
      const Index count = std::min(InducingBasis::batch, inputs_.rows() - first);
      const MatrixXd features = basis_->features(inputs_.middleRows(first, count));
      overlaps_.selfadjointView<Eigen::Lower>().rankUpdate(features);
      projections_.noalias() += features * values_.middleRows(first, count);
    }
    overlaps_.triangularView<Eigen::StrictlyUpper>() = overlaps_.transpose();
    factor_ = Cholesky(overlaps_ + ratio * MatrixXd::Identity(size, size));
    const MatrixXd explained = factor_.whiten(projections_);
    const auto rows = static_cast<double>(inputs_.rows());
    const double missed = (rows - overlaps_.trace()) / ratio;
    return {
        .gram = (values_.transpose() * values_ - explained.transpose() * explained + within_rows_) /
                ratio,
        .complexity = factor_.log_determinant() +
                      (rows - static_cast<double>(size)) * std::log(ratio) + missed,
        .rows = rows,
        .ratio = ratio,
        .missed = missed};
  }

  /// The derivative by V is (I / ratio - B⁻¹) V + weights errorsᵀ / ratio, for the weights of the
  /// features that best explain the scaled residual, and the errors that they leave.
  [[nodiscard]] Slopes slopes(const StandardLaw& law) const override {
    const Index size = basis_->inputs.rows();
    const Cholesky& root = basis_->factor;
    const VectorXd contrast = law.contrast / std::sqrt(law.variance);
    const VectorXd weights = factor_.solve(projections_ * contrast);
    const MatrixXd inverse = factor_.inverse();
    const MatrixXd tilt = MatrixXd::Identity(size, size) / law.ratio - inverse;
    const auto unwhiten = [&](MatrixXd symmetric) {
      return root.back_substitute(root.back_substitute(std::move(symmetric)).transpose());
    };
    Slopes result{.kernel = symmetric_gradient(
                      law.kernel, basis_->inputs,
                      unwhiten(-(tilt * overlaps_ + weights * weights.transpose()) / 2))};

    const MatrixXd plain_tilt = unwhiten(tilt);
    const VectorXd plain_weights = root.back_substitute(weights);
    double squares = 0;
    for (Index first = 0; first < inputs_.rows(); first += InducingBasis::batch) {
      const Index count = std::min(InducingBasis::batch, inputs_.rows() - first);
      const auto inputs = inputs_.middleRows(first, count);
      const MatrixXd cross = law.kernel.correlations(basis_->inputs, inputs);
      const VectorXd errors =
          values_.middleRows(first, count) * contrast - cross.transpose() * plain_weights;
      MatrixXd by_cross = plain_weights * errors.transpose() / law.ratio;
      by_cross.noalias() += plain_tilt * cross;
      result.kernel += law.kernel.gradient(basis_->inputs, inputs, by_cross);
      squares += errors.squaredNorm();
    }
    const auto rows = static_cast<double>(inputs_.rows());
    result.ratio = ((squares + rows - overlaps_.trace()) / (law.ratio * law.ratio) -
                    (rows - static_cast<double>(size)) / law.ratio - inverse.trace()) /
                       2 +
                   row_covariances_slope(within_rows_, law);
    return result;
  }

 private:
  MatrixXd inputs_;
  MatrixXd values_;
  MatrixXd within_rows_;
  MatrixXd inducing_;

  std::optional<InducingBasis> basis_;
  MatrixXd overlaps_;     ///< V Vᵀ.
  MatrixXd projections_;  ///< V Y.
  Cholesky factor_;       ///< Of B.
};

class CompositePanel final : public Panel {
 public:
  CompositePanel(const StandardTable& table, const Filling& filling,
                 const std::vector<RowList>& blocks) {
    for (const RowList& block : blocks) {
      blocks_.emplace_back(table, filling, block);
    }
  }

  GramMoments moments(const Kernel& kernel, double ratio) override {
    GramMoments sum = blocks_.front().moments(kernel, ratio);
    for (std::size_t at = 1; at < blocks_.size(); ++at) {
      const GramMoments block = blocks_[at].moments(kernel, ratio);
      sum.gram += block.gram;
      sum.complexity += block.complexity;
      sum.rows += block.rows;
    }
    return sum;
  }

  [[nodiscard]] Slopes slopes(const StandardLaw& law) const override {
    Slopes sum = blocks_.front().slopes(law);
    for (std::size_t at = 1; at < blocks_.size(); ++at) {
      const Slopes block = blocks_[at].slopes(law);
      sum.kernel += block.kernel;
      sum.ratio += block.ratio;
    }
    return sum;
  }

 private:
  std::vector<ExactPanel> blocks_;
};

}  // namespace

std::unique_ptr<Panel> exact_panel(const StandardTable& table, const Filling& filling,
                                   RowList rows) {
  return std::make_unique<ExactPanel>(table, filling, std::move(rows));
}

std::unique_ptr<Panel> induced_panel(const StandardTable& table, const Filling& filling,
                                     const RowList& rows, const MatrixXd& inducing) {
  return std::make_unique<InducedPanel>(table, filling, rows, inducing);
}

std::unique_ptr<Panel> composite_panel(const StandardTable& table, const Filling& filling,
                                       const std::vector<RowList>& blocks) {
  return std::make_unique<CompositePanel>(table, filling, blocks);
}

}  // namespace sonde
