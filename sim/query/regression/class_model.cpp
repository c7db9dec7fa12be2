#include "sonde/sim/query/regression/class_model.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace sonde {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

constexpr Index most_with_own_covariances = 8;

/// Keeps a law proper where a class always reads the same.
constexpr float least_variance = 0.005F;

/// Turns rows whose covariances have this lower triangular root into innovations.
void whiten(MatrixXf& rows, const MatrixXf& root) {
  for (Index at = 0; at < rows.cols(); ++at) {
    rows.col(at).noalias() -= rows.leftCols(at) * root.row(at).head(at).transpose();
    rows.col(at) *= 1 / root(at, at);
  }
}

/// The share to keep of an estimate with this square, when `noise` of that could be chance.
float kept(float square, float noise) { return square > noise ? 1 - noise / square : 0; }

/// Correlations are weakened until there is a root, since they were shrunk one by one.
MatrixXf root_of(MatrixXf covariances) {
  constexpr float weakening = 0.97F;
  covariances.diagonal() = covariances.diagonal().cwiseMax(least_variance);
  for (float by = weakening;; by *= by) {
    if (const Eigen::LLT<MatrixXf> llt(covariances); llt.info() == Eigen::Success) {
      return llt.matrixL();
    }
    covariances.triangularView<Eigen::StrictlyLower>() *= by;
  }
}

/// Moves each variance and correlation of `shared` toward that of `own`, if they differ by two
/// standard errors. `error` is the variance of such a difference in correlation.
MatrixXf where_clearly_different(const MatrixXf& shared, const MatrixXf& own, float error) {
  const ArrayXf shared_sds = shared.diagonal().array().max(least_variance).sqrt();
  const ArrayXf own_sds = own.diagonal().array().max(least_variance).sqrt();
  const auto shrunk = [](float gap, float variance) { return gap * kept(gap * gap, 4 * variance); };
  const ArrayXf sds = shared_sds * (own_sds / shared_sds)
                                       .log()
                                       .unaryExpr([&](float gap) { return shrunk(gap, error / 2); })
                                       .exp();
  MatrixXf lower = sds.square().matrix().asDiagonal();
  for (Index b = 0; b < lower.cols(); ++b) {
    for (Index a = b + 1; a < lower.rows(); ++a) {
      const float usual = shared(a, b) / (shared_sds[a] * shared_sds[b]);
      const float gap = own(a, b) / (own_sds[a] * own_sds[b]) - usual;
      lower(a, b) = sds[a] * sds[b] * (usual + shrunk(gap, error));
    }
  }
  return lower;
}

/// Of each row. Eigen's own row-wise reductions do not vectorise as well.
template <class Combine>
ArrayXf across(const ArrayXXf& table, Combine combine) {
  ArrayXf result = table.col(0);
  for (Index column = 1; column < table.cols(); ++column) {
    result = combine(result, table.col(column));
  }
  return result;
}

ArrayXf row_sums(const ArrayXXf& table) { return across(table, std::plus{}); }

/// Log-likelihoods relative to each row's best. Far ones are drawn in, as real tails are heavier
/// than normal ones.
ArrayXXf softened(ArrayXXf fits) {
  constexpr float reach = 8;
  fits.colwise() -= across(fits, [](const auto& a, const auto& b) { return a.max(b); });
  return -reach * (1 - fits / reach).log();
}

}  // namespace

WorldClasses::WorldClasses(std::span<const std::uint32_t> class_of_world)
    : shares_(ArrayXf::Zero(std::ranges::max(class_of_world) + 1)),
      worlds_(class_of_world.size()),
      class_of_row_(class_of_world.size()),
      starts_(static_cast<std::size_t>(folds * size() + 1)) {
  std::vector<std::size_t> blocks;
  blocks.reserve(class_of_world.size());
  for (const std::uint32_t of : class_of_world) {
    blocks.push_back(
        static_cast<std::size_t>(static_cast<Index>(shares_[of]++) % folds * size() + of));
    ++starts_[blocks.back() + 1];
  }
  shares_ /= static_cast<float>(class_of_world.size());
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<Index> next = starts_;
  for (std::uint32_t world = 0; world < blocks.size(); ++world) {
    const auto row = static_cast<std::size_t>(next[blocks[world]]++);
    worlds_[row] = world;
    class_of_row_[row] = class_of_world[world];
  }
}

/// Over some worlds, of their innovations and, in the lower triangle, of the products of those.
struct ClassModel::Sums {
  float worlds = 0;
  VectorXf values;
  MatrixXf products;

  Sums(const Eigen::Ref<const MatrixXf>& rows, bool with_products)
      : worlds(static_cast<float>(rows.rows())), values(rows.colwise().sum()) {
    products.setZero(rows.cols(), with_products ? rows.cols() : 0);
    for (Index at = 0; at < products.cols(); ++at) {
      const Index rest = rows.cols() - at;
      products.col(at).tail(rest).noalias() = rows.rightCols(rest).transpose() * rows.col(at);
    }
  }

  void add(const Sums& other) {
    worlds += other.worlds;
    values += other.values;
    products += other.products;
  }
};

ClassModel::ClassModel(const WorldClasses& classes, const Design& design)
    : classes_(classes),
      design_(design),
      innovations_(std::ssize(classes.worlds()), design.size()) {
  for (Index at = 0; at < design.size(); ++at) {
    std::ranges::transform(classes.worlds(), innovations_.col(at).data(),
                           [column = design.columns[at]](auto world) { return column[world]; });
  }
  whiten(innovations_, design.root);
  std::vector<Sums> sums;
  for (Index fold = 0; fold < WorldClasses::folds; ++fold) {
    for (Index of = 0; of < classes.size(); ++of) {
      const Index first = classes.start(fold, of);
      sums.emplace_back(innovations_.middleRows(first, classes.start(fold, of + 1) - first),
                        classes.size() <= most_with_own_covariances);
    }
  }
  for (Index fold = 0; fold < WorldClasses::folds; ++fold) {
    fit_fold(fold, sums);
  }
  calibrate(held_out_fits(innovations_));
}

void ClassModel::fit_fold(Index fold, std::span<const Sums> sums) {
  const Index size = design_.size();
  std::vector<Sums> others;
  VectorXf centre = VectorXf::Zero(size);
  for (Index of = 0; of < classes_.size(); ++of) {
    const auto in = [&](Index later) -> const Sums& {
      return sums[static_cast<std::size_t>((fold + later) % WorldClasses::folds * classes_.size() +
                                           of)];
    };
    Sums& total = others.emplace_back(in(1));
    for (Index later = 2; later < WorldClasses::folds; ++later) {
      total.add(in(later));
    }
    centre += classes_.shares()[of] / total.worlds * total.values;
  }
  const auto error = [&](Index of) { return (1 - classes_.shares()[of]) / others[of].worlds; };

  // Means are shrunk as James and Stein's are. What they leave of the variance is within classes.
  MatrixXf within = MatrixXf::Identity(size, size);
  for (Index of = 0; of < classes_.size(); ++of) {
    VectorXf mean = others[of].values / others[of].worlds - centre;
    mean *= kept(mean.squaredNorm(), static_cast<float>(size) * error(of));
    within.noalias() -= classes_.shares()[of] * mean * mean.transpose();
    laws_.push_back({.mean = mean + centre});
  }
  const std::span<Law> laws = std::span(laws_).last(others.size());
  if (classes_.size() > most_with_own_covariances) {
    laws.front().root = root_of(within);
    return;
  }
  for (Index of = 0; of < classes_.size(); ++of) {
    const VectorXf mean = others[of].values / others[of].worlds;
    MatrixXf own = others[of].products / others[of].worlds;
    own.noalias() -= mean * mean.transpose();
    laws[of].root = root_of(where_clearly_different(within, own, error(of)));
  }
}

/// The log-likelihood of each class, but for a term that a row's classes share.
ArrayXXf ClassModel::fits(Index fold, const MatrixXf& innovations) const {
  const auto laws = std::span(laws_).subspan(static_cast<std::size_t>(fold * classes_.size()));
  ArrayXXf result(innovations.rows(), classes_.size());
  if (classes_.size() > most_with_own_covariances) {
    MatrixXf rows = innovations;
    MatrixXf means(classes_.size(), design_.size());
    for (Index of = 0; of < classes_.size(); ++of) {
      means.row(of) = laws[of].mean;
    }
    whiten(rows, laws.front().root);
    whiten(means, laws.front().root);
    for (Index of = 0; of < classes_.size(); ++of) {
      result.col(of).matrix().noalias() = rows * means.row(of).transpose();
      result.col(of) -= means.row(of).squaredNorm() / 2;
    }
    return result;
  }
  for (Index of = 0; of < classes_.size(); ++of) {
    MatrixXf gaps = innovations.rowwise() - laws[of].mean.transpose();
    whiten(gaps, laws[of].root);
    result.col(of).setConstant(-laws[of].root.diagonal().array().log().sum());
    for (Index at = 0; at < gaps.cols(); ++at) {
      result.col(of) -= gaps.col(at).array().square() / 2;
    }
  }
  return result;
}

ArrayXXf ClassModel::held_out_fits(const MatrixXf& innovations) const {
  ArrayXXf all(innovations.rows(), classes_.size());
  for (Index fold = 0; fold < WorldClasses::folds; ++fold) {
    const Index first = classes_.start(fold, 0);
    const Index count = classes_.start(fold, classes_.size()) - first;
    all.middleRows(first, count) = fits(fold, innovations.middleRows(first, count));
  }
  return softened(all);
}

ArrayXXf ClassModel::chances_from(const ArrayXXf& fits) const {
  constexpr float lowest = -30;  // Anything lower would only be slow.
  ArrayXXf chances = (sharpness_ * fits).max(lowest).exp();
  chances.rowwise() *= classes_.shares().transpose();
  chances.colwise() *= row_sums(chances).inverse().eval();
  return chances;
}

// Newton's method, kept within a bracket, on the likelihood of the worlds' true classes. At its
// peak that likelihood equals the mean divergence, so the chances claim only what they achieve.
void ClassModel::calibrate(const ArrayXXf& fits) {
  constexpr int most_steps = 10;
  float observed = 0;
  for (Index row = 0; row < fits.rows(); ++row) {
    observed += fits(row, classes_.class_of_row()[row]) / static_cast<float>(fits.rows());
  }
  float low = 0;
  float high = 8;
  for (int step = 1;; ++step) {
    chances_ = chances_from(fits);
    const ArrayXf expected = row_sums(chances_ * fits);
    const float slope = observed - expected.mean();
    if (step == most_steps || std::abs(sharpness_ * slope) < 3e-4F) {
      break;
    }
    const float bend = (row_sums(chances_ * fits.square()) - expected.square()).mean();
    (slope > 0 ? low : high) = sharpness_;
    const float next = sharpness_ + slope / bend;
    sharpness_ = low < next && next < high ? next : low + (high - low) / 4;
  }
  information_ = divergences(chances_, classes_.shares()).mean();
}

ArrayXXf ClassModel::chances() const {
  const Index seen = design_.seen.size();
  if (seen == 0) {
    return chances_;
  }
  const Eigen::RowVectorXf values = design_.seen.transpose().cast<float>();
  if (seen == design_.size()) {
    ArrayXXf mean = ArrayXXf::Zero(1, classes_.size());
    for (Index fold = 0; fold < WorldClasses::folds; ++fold) {
      mean += fits(fold, values) / WorldClasses::folds;
    }
    return chances_from(softened(mean));
  }
  MatrixXf shifted = innovations_;
  shifted.leftCols(seen).rowwise() = values;
  return chances_from(held_out_fits(shifted));
}

ArrayXf divergences(const ArrayXXf& chances, const ArrayXf& before) {
  ArrayXf sums = ArrayXf::Zero(chances.rows());
  for (Index of = 0; of < before.size(); ++of) {
    sums += chances.col(of) * (chances.col(of) * (1 / before[of])).log();
  }
  return sums.max(0);
}

}  // namespace sonde
