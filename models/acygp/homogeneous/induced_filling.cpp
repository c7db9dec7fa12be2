#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/models/acygp/homogeneous/filling.h"
#include "sonde/models/acygp/homogeneous/inducing_basis.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Given the processes' values in a row, its cells are normal and independent of other rows. This
/// conditions them on what was read there.
struct RowLaw {
  /// `effects` turns residuals into values, and `whites` are the variances about the processes.
  RowLaw(const StandardTable& table, const MatrixXd& effects, AttributeSet read,
         const VectorXd& whites) {
    RowList columns;
    for (const std::size_t attribute : Members{read}) {
      columns.push_back(static_cast<Index>(attribute));
    }
    const MatrixXd pick = MatrixXd::Identity(whites.size(), whites.size())(columns, Eigen::all);
    const MatrixXd prior = effects * whites.asDiagonal() * effects.transpose();
    MatrixXd among = prior(columns, columns);
    for (Index at = 0; at < among.rows(); ++at) {
      const auto attribute = static_cast<std::size_t>(columns[at]);
      among(at, at) += table.error_variances[attribute] - table.folded_variance(attribute);
    }
    const Cholesky factor(std::move(among));
    log_determinant = factor.log_determinant();
    whitener = factor.whiten(pick);
    const MatrixXd seen = whitener * effects;
    precision = seen.transpose() * seen;
    pull = seen.transpose() * whitener;
    gain = prior * whitener.transpose() * whitener;
    covariance = prior - gain * prior;
  }

  double log_determinant;  ///< Of the readings' covariance.
  MatrixXd whitener;       ///< Turns a row's surprises into independent standard normals.
  MatrixXd precision;      ///< What the readings add to that of the processes' values,
  MatrixXd pull;           ///< and times the surprises, to their precision-weighted mean.
  MatrixXd gain;           ///< Times the surprises, it moves the cells' means.
  MatrixXd covariance;
};

/// The weights of every attribute's features, given the readings.
class InducedPosterior {
 public:
  /// Training leaves out the variance that the features do not see, and pays for it in the bound.
  /// Prediction counts it as white noise.
  enum class Use { training, prediction };

  InducedPosterior(const StandardTable& table, const std::vector<StandardLaw>& laws,
                   const Doubts& doubts, const MatrixXd& inducing, Use use)
      : table_(table), laws_(laws), doubts_(doubts), use_(use) {
    const Index width = table.ones();
    MatrixXd weights = MatrixXd::Zero(width, width);
    offsets_.setZero(width);
    Index size = 0;
    for (const std::size_t child : Members{table.modelled}) {
      const auto column = static_cast<Index>(child);
      weights.row(column) = VectorXd::Unit(width, column) - laws[child].contrast.head(width);
      offsets_[column] = -laws[child].contrast[width];
      InducingBasis basis(laws[child].kernel, laws[child].ratio, inducing);
      const Index count = basis.inputs.rows() + (doubts.empty() ? 0 : doubts[child].cols());
      processes_.push_back({column, size, count, std::move(basis)});
      size += count;
    }
    effects_.setIdentity(width, width);
    for (Index path = 1; path < width; ++path) {
      effects_ = MatrixXd::Identity(width, width) + weights * effects_;
    }

    MatrixXd precision = MatrixXd::Identity(size, size);
    VectorXd pull = VectorXd::Zero(size);
    in_batches([&](Index row) { return (table.read_in[row] & table.modelled) != 0; },
               [&](const Batch& batch) { add_readings(batch, precision, pull); });
    precision_ = Cholesky(std::move(precision));
    weights_ = precision_.solve(pull);
  }

  [[nodiscard]] Filling filling(const std::vector<RowList>& rows) {
    Filling result{.values = table_.values};
    double cost = precision_.log_determinant() + weights_.squaredNorm();
    const auto add = [&](const Batch& batch) {
      const MatrixXd means = unconditioned(batch);
      for (Index at = 0; at < means.cols(); ++at) {
        const Index row = batch.rows[at];
        const RowLaw& law = law_in(batch, at);
        const VectorXd surprises = readings(row) - means.col(at);
        cost += law.log_determinant + (law.whitener * surprises).squaredNorm();
        fill(row, means.col(at) + law.gain * surprises, result.values);
        for (const Process& process : processes_) {
          if (std::ranges::binary_search(rows[process.column], row)) {
            cost += batch.unseen(process.column, at) / laws_[process.column].ratio;
          }
        }
        const auto [entry, added] = result.by_row.try_emplace(table_.read_in[row], law.covariance);
        if (added) {
          entry->second.conservativeResizeLike(MatrixXd::Zero(means.rows() + 1, means.rows() + 1));
        }
      }
    };
    in_batches([&](Index row) { return (table_.read_in[row] & table_.modelled) != 0; }, add);
    result.likelihood = -cost / 2;
    return result;
  }

  [[nodiscard]] CellLaws marginals() {
    CellLaws result{.means = table_.values,
                    .variances = MatrixXd::Zero(table_.values.rows(), table_.ones())};
    const MatrixXd covariance = precision_.inverse();
    const auto add = [&](const Batch& batch) {
      const MatrixXd means = unconditioned(batch);
      const MatrixXd spreads = process_covariances(batch, covariance);
      for (Index at = 0; at < means.cols(); ++at) {
        const Index row = batch.rows[at];
        const RowLaw& law = law_in(batch, at);
        fill(row, means.col(at) + law.gain * (readings(row) - means.col(at)), result.means);
        const MatrixXd reach = effects_ - law.gain * effects_;
        const MatrixXd spread = spreads.col(at).reshaped(means.rows(), means.rows());
        const VectorXd variances =
            law.covariance.diagonal() + (reach * spread).cwiseProduct(reach).rowwise().sum();
        fill(row, variances.cwiseMax(0), result.variances);
      }
    };
    in_batches(
        [&](Index row) {
          return !is_subset(table_.modelled, table_.read_in[row] & ~table_.hidden);
        },
        add);
    return result;
  }

 private:
  struct Process {
    Index column;
    Index first;  ///< Of its weights.
    Index count;
    InducingBasis basis;
  };

  /// Its matrices have a column for each of its rows.
  struct Batch {
    RowList rows;
    std::vector<MatrixXd> features;  ///< By process.
    MatrixXd unseen;                 ///< The share of each attribute's process that they miss.
  };

  void in_batches(const auto& wanted, const auto& use) const {
    for (Index row = 0; row < table_.values.rows();) {
      Batch batch;
      for (; row < table_.values.rows() && std::ssize(batch.rows) < InducingBasis::batch; ++row) {
        if (wanted(row)) {
          batch.rows.push_back(row);
        }
      }
      add_features(batch);
      use(batch);
    }
  }

  void add_features(Batch& batch) const {
    batch.unseen.setZero(table_.ones(), std::ssize(batch.rows));
    for (const Process& process : processes_) {
      MatrixXd features = process.basis.features(table_.inputs(batch.rows, Eigen::all));
      batch.unseen.row(process.column) = (1 - features.colwise().squaredNorm().array()).max(0);
      features *= std::sqrt(laws_[process.column].variance);
      if (!doubts_.empty()) {
        const MatrixXd& doubts = doubts_[process.column];
        features.conservativeResize(process.count, Eigen::NoChange);
        features.bottomRows(doubts.cols()) = doubts(batch.rows, Eigen::all).transpose();
      }
      batch.features.push_back(std::move(features));
    }
  }

  /// Valid until the next call.
  const RowLaw& law_in(const Batch& batch, Index at) {
    const AttributeSet read = table_.read_in[batch.rows[at]] & table_.modelled;
    if (use_ == Use::prediction) {
      row_laws_.clear();
    } else if (row_laws_.contains(read)) {
      return row_laws_.at(read);
    }
    VectorXd whites = VectorXd::Zero(table_.ones());
    for (const Process& process : processes_) {
      const StandardLaw& law = laws_[process.column];
      const double unseen = use_ == Use::prediction ? batch.unseen(process.column, at) : 0;
      whites[process.column] = law.variance * (law.ratio + unseen);
    }
    return row_laws_.try_emplace(read, table_, effects_, read, whites).first->second;
  }

  [[nodiscard]] VectorXd readings(Index row) const {
    return table_.values.row(row).head(table_.ones());
  }

  void fill(Index row, const VectorXd& cells, MatrixXd& table) const {
    for (const Process& process : processes_) {
      if (table_.unknown(row, process.column)) {
        table(row, process.column) = cells[process.column];
      }
    }
  }

  /// Each row's means given the processes' weights, which are 0 until they are found.
  [[nodiscard]] MatrixXd unconditioned(const Batch& batch) const {
    MatrixXd sources = table_.values(batch.rows, Eigen::seqN(0, table_.ones())).transpose();
    for (std::size_t i = 0; i < processes_.size(); ++i) {
      const Process& process = processes_[i];
      sources.row(process.column).setConstant(offsets_[process.column]);
      if (weights_.size() > 0) {
        sources.row(process.column) +=
            weights_.segment(process.first, process.count).transpose() * batch.features[i];
      }
    }
    return effects_ * sources;
  }

  void add_readings(const Batch& batch, MatrixXd& precision, VectorXd& pull) {
    const Index width = table_.ones();
    MatrixXd pulls = unconditioned(batch);
    MatrixXd ties(width * width, pulls.cols());
    for (Index at = 0; at < pulls.cols(); ++at) {
      const RowLaw& law = law_in(batch, at);
      pulls.col(at) = law.pull * (readings(batch.rows[at]) - pulls.col(at));
      ties.col(at) = law.precision.reshaped();
    }
    for (std::size_t i = 0; i < processes_.size(); ++i) {
      const Process& a = processes_[i];
      const auto own = ties.row(a.column * (width + 1));
      pull.segment(a.first, a.count) += batch.features[i] * pulls.row(a.column).transpose();
      precision.block(a.first, a.first, a.count, a.count)
          .selfadjointView<Eigen::Lower>()
          .rankUpdate(MatrixXd(batch.features[i] * own.cwiseSqrt().asDiagonal()));
      for (std::size_t j = 0; j < i; ++j) {
        // Two processes are tied only in rows with an unknown cell between them.
        const Process& b = processes_[j];
        const auto tie = ties.row(a.column * width + b.column);
        RowList tied;
        for (Index at = 0; at < tie.size(); ++at) {
          if (tie[at] * tie[at] > 1e-24 * own[at] * ties(b.column * (width + 1), at)) {
            tied.push_back(at);
          }
        }
        precision.block(a.first, b.first, a.count, b.count).noalias() +=
            MatrixXd(batch.features[i](Eigen::all, tied) * tie(tied).asDiagonal()) *
            MatrixXd(batch.features[j](Eigen::all, tied)).transpose();
      }
    }
  }

  /// For each row, the covariance among the processes' values there, flattened.
  [[nodiscard]] MatrixXd process_covariances(const Batch& batch, const MatrixXd& covariance) const {
    const Index width = table_.ones();
    MatrixXd result = MatrixXd::Zero(width * width, std::ssize(batch.rows));
    for (std::size_t i = 0; i < processes_.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const Process& a = processes_[i];
        const Process& b = processes_[j];
        const MatrixXd half =
            covariance.block(a.first, b.first, a.count, b.count) * batch.features[j];
        result.row(a.column * width + b.column) =
            batch.features[i].cwiseProduct(half).colwise().sum();
        result.row(b.column * width + a.column) = result.row(a.column * width + b.column);
      }
    }
    return result;
  }

  const StandardTable& table_;
  const std::vector<StandardLaw>& laws_;
  const Doubts& doubts_;
  Use use_;
  std::vector<Process> processes_;
  MatrixXd effects_;  ///< Of each residual or known column on each attribute, by every path.
  VectorXd offsets_;
  std::map<AttributeSet, RowLaw> row_laws_;
  Cholesky precision_;
  VectorXd weights_;
};

}  // namespace

Filling fill_by_inducing(const StandardTable& table, const std::vector<StandardLaw>& laws,
                         const std::vector<RowList>& rows, const MatrixXd& inducing) {
  return InducedPosterior(table, laws, {}, inducing, InducedPosterior::Use::training).filling(rows);
}

CellLaws induced_marginals(const StandardTable& table, const std::vector<StandardLaw>& laws,
                           const Doubts& doubts, const MatrixXd& inducing) {
  return InducedPosterior(table, laws, doubts, inducing, InducedPosterior::Use::prediction)
      .marginals();
}

}  // namespace sonde
