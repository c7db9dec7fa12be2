#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "sonde/models/acygp/homogeneous/cholesky.h"
#include "sonde/models/acygp/homogeneous/filling.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The unknown cells that matter, given the readings (thesis equation 5.35). The attributes'
/// residuals are independent, so the cells' precision is a sum over attributes, and no matrix is as
/// large as all the readings.
class ExactPosterior {
 public:
  ExactPosterior(const StandardTable& table, const std::vector<StandardLaw>& laws,
                 const std::vector<RowList>& rows, const Doubts& doubts)
      : table_(table), laws_(laws), doubts_(doubts), residuals_(laws.size()) {
    list_cells(rows);
    const auto count = std::ssize(filling_.cells);
    MatrixXd precision = MatrixXd::Zero(count, count);
    VectorXd pull = VectorXd::Zero(count);
    for (const std::size_t child : Members{table.modelled}) {
      residuals_[child] = residual_of(child, rows[child]);
      add_precision(child, precision, pull);
    }
    VectorXd error_precisions = VectorXd::Zero(count);
    for (Index at = 0; at < count; ++at) {
      const auto [row, column] = filling_.cells[at];
      if (has_member(table.read_in[row], column)) {
        error_precisions[at] = 1 / table.error_variances[column];
        filling_.likelihood += std::log(error_precisions[at]) / 2;
      }
    }
    precision.diagonal() += error_precisions;
    precision_ = Cholesky(std::move(precision));
    const VectorXd shifts = precision_.solve(pull);
    for (Index at = 0; at < count; ++at) {
      filling_.values(filling_.cells[at].row, filling_.cells[at].column) += shifts[at];
    }
    filling_.likelihood -=
        (precision_.log_determinant() + error_precisions.dot(shifts.cwiseAbs2())) / 2;
    for (const std::size_t child : Members{table.modelled}) {
      const Cholesky& covariance = residuals_[child].covariance;
      filling_.likelihood -=
          (covariance.log_determinant() + covariance.whiten(mean_residual(child)).squaredNorm()) /
          2;
    }
  }

  [[nodiscard]] Filling filling() && {
    filling_.joint = precision_.inverse();
    return std::move(filling_);
  }

  [[nodiscard]] CellLaws marginals() const {
    CellLaws result{.means = filling_.values,
                    .variances = MatrixXd::Zero(table_.values.rows(), table_.ones())};
    RowList rows;
    for (Index row = 0; row < table_.values.rows(); ++row) {
      if (!is_subset(table_.modelled, table_.read_in[row] & ~table_.hidden)) {
        rows.push_back(row);
      }
      if (rows.size() == batch || (row + 1 == table_.values.rows() && !rows.empty())) {
        extend(rows, result);
        rows.clear();
      }
    }
    return result;
  }

 private:
  static constexpr std::size_t batch = 256;

  /// An unknown cell's part in a residual.
  struct Part {
    Index cell;
    Index position;  ///< Among the residual's rows.
    double weight;
  };

  struct Residual {
    RowList rows;  ///< Those with unknown cells come last.
    Index uncertain = 0;
    std::vector<Part> parts;
    Cholesky covariance;
  };

  /// How an attribute in some rows, a column each, varies with independent things.
  struct Sensitivity {
    MatrixXd to_cells;
    MatrixXd to_novelties;  ///< The part of each residual that its rows leave unexplained.
  };

  void list_cells(const std::vector<RowList>& rows) {
    filling_.values = table_.values;
    cell_at_.setConstant(table_.values.rows(), table_.ones(), -1);
    for (const std::size_t attribute : Members{table_.modelled}) {
      const auto column = static_cast<Index>(attribute);
      for (const Index row : rows[attribute]) {
        if (table_.unknown(row, attribute)) {
          cell_at_(row, column) = static_cast<int>(filling_.cells.size());
          filling_.cells.push_back({row, column});
        }
      }
    }
  }

  [[nodiscard]] MatrixXd doubts_in(std::size_t child, const RowList& rows) const {
    return doubts_.empty() ? MatrixXd(rows.size(), 0) : MatrixXd(doubts_[child](rows, Eigen::all));
  }

  [[nodiscard]] Residual residual_of(std::size_t child, RowList rows) const {
    const StandardLaw& law = laws_[child];
    const AttributeSet family = (law.parents | set_of(child)) & table_.modelled;
    const auto uncertain = std::ranges::stable_partition(
        rows, [&](Index row) { return is_subset(family, table_.read_in[row] & ~table_.hidden); });
    Residual residual{.uncertain = std::ssize(uncertain)};
    for (const std::size_t attribute : Members{family}) {
      const auto column = static_cast<Index>(attribute);
      for (Index at = 0; at < std::ssize(rows); ++at) {
        if (const Index cell = cell_at_(rows[at], column); cell >= 0) {
          residual.parts.push_back({cell, at, law.contrast[column]});
        }
      }
    }
    MatrixXd covariance =
        lower_correlations(law.kernel, table_.inputs(rows, Eigen::all), law.ratio);
    covariance.triangularView<Eigen::Lower>() *= law.variance;
    if (const MatrixXd doubts = doubts_in(child, rows); doubts.size() > 0) {
      covariance.selfadjointView<Eigen::Lower>().rankUpdate(doubts);
    }
    residual.covariance = Cholesky(std::move(covariance));
    residual.rows = std::move(rows);
    return residual;
  }

  [[nodiscard]] VectorXd mean_residual(std::size_t child) const {
    return MatrixXd(filling_.values(residuals_[child].rows, Eigen::all)) * laws_[child].contrast;
  }

  void add_precision(std::size_t child, MatrixXd& precision, VectorXd& pull) const {
    const Residual& residual = residuals_[child];
    const MatrixXd inverse = residual.covariance.inverse_corner(residual.uncertain);
    const VectorXd slopes = residual.covariance.solve(mean_residual(child));
    const Index first = residual.covariance.size() - residual.uncertain;
    for (const Part& b : residual.parts) {
      pull[b.cell] -= b.weight * slopes[b.position];
      for (const Part& a : residual.parts) {
        precision(a.cell, b.cell) +=
            a.weight * b.weight * inverse(a.position - first, b.position - first);
      }
    }
  }

  /// Sets the child's means in `rows` as if none of them mattered: from its parents there, and its
  /// residual in the rows that do. Returns the variance of that residual's novelty.
  VectorXd krige(std::size_t child, const RowList& rows, MatrixXd& means,
                 MatrixXd& to_cells) const {
    const StandardLaw& law = laws_[child];
    const Residual& residual = residuals_[child];
    const MatrixXd doubts = doubts_in(child, rows);
    MatrixXd cross =
        law.variance * law.kernel.correlations(table_.inputs(residual.rows, Eigen::all),
                                               table_.inputs(rows, Eigen::all));
    cross.noalias() += doubts_in(child, residual.rows) * doubts.transpose();
    cross = residual.covariance.whiten(std::move(cross));
    means.col(static_cast<Index>(child)) -= (means * law.contrast).eval();
    means.col(static_cast<Index>(child)) +=
        cross.transpose() * residual.covariance.whiten(mean_residual(child));
    const VectorXd unexplained =
        (doubts.rowwise().squaredNorm() - cross.colwise().squaredNorm().transpose()).array() +
        law.variance * (1 + law.ratio);
    if (!residual.parts.empty()) {
      const MatrixXd weights = residual.covariance.back_substitute(std::move(cross));
      for (const Part& part : residual.parts) {
        to_cells.row(part.cell) += part.weight * weights.row(part.position);
      }
    }
    return unexplained.cwiseMax(0);
  }

  void extend(const RowList& rows, CellLaws& result) const {
    const auto count = std::ssize(rows);
    MatrixXd means = filling_.values(rows, Eigen::all);
    MatrixXd novelties = MatrixXd::Zero(table_.ones(), count);
    std::vector<Sensitivity> sensitivities(laws_.size());
    for (const std::size_t child : parents_first()) {
      const auto column = static_cast<Index>(child);
      auto& [to_cells, to_novelties] = sensitivities[child];
      to_cells.setZero(precision_.size(), count);
      to_novelties.setZero(table_.ones(), count);
      to_novelties.row(column).setOnes();
      for (const std::size_t parent : Members{laws_[child].parents & table_.modelled}) {
        const double weight = -laws_[child].contrast[static_cast<Index>(parent)];
        to_cells += weight * sensitivities[parent].to_cells;
        to_novelties += weight * sensitivities[parent].to_novelties;
      }
      const auto matters = [&](Index row) {
        return cell_at_(row, column) >= 0 || !table_.unknown(row, child);
      };
      if (!std::ranges::all_of(rows, matters)) {
        novelties.row(column) = krige(child, rows, means, to_cells);
      }
      for (Index at = 0; at < count; ++at) {
        if (matters(rows[at])) {
          means(at, column) = filling_.values(rows[at], column);
          to_novelties.col(at).setZero();
          to_cells.col(at).setZero();
        }
        if (const Index cell = cell_at_(rows[at], column); cell >= 0) {
          to_cells(cell, at) = 1;
        }
      }
      result.variances(rows, column) =
          (precision_.whiten(to_cells).colwise().squaredNorm() +
           to_novelties.cwiseAbs2().cwiseProduct(novelties).colwise().sum())
              .transpose();
    }
    result.means(rows, Eigen::all) = means;
  }

  [[nodiscard]] std::vector<std::size_t> parents_first() const {
    const std::vector<AttributeSet> ancestors = ancestors_in(graph_of(laws_));
    std::vector<std::size_t> order;
    for (const std::size_t attribute : Members{table_.modelled}) {
      order.push_back(attribute);
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t at) { return size_of(ancestors[at]); });
    return order;
  }

  const StandardTable& table_;
  const std::vector<StandardLaw>& laws_;
  const Doubts& doubts_;
  Eigen::MatrixXi cell_at_;  ///< An index into the filling's cells, or -1.
  std::vector<Residual> residuals_;
  Cholesky precision_;
  Filling filling_;
};

}  // namespace

Filling fill_exactly(const StandardTable& table, const std::vector<StandardLaw>& laws,
                     const std::vector<RowList>& rows) {
  return ExactPosterior(table, laws, rows, {}).filling();
}

CellLaws exact_marginals(const StandardTable& table, const std::vector<StandardLaw>& laws,
                         const Doubts& doubts) {
  return ExactPosterior(table, laws, table.rows_that_matter(graph_of(laws)), doubts).marginals();
}

}  // namespace sonde
