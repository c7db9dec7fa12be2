#include "sonde/sim/query/regression/tuple_information.h"

#include <algorithm>
#include <cmath>

#include "sonde/sim/query/gaussian/moments.h"

namespace sonde {

using Eigen::Index;

std::optional<TupleInformation> TupleInformation::of(Answers answers, const Eigen::VectorXd& slices,
                                                     Arena& arena) {
  constexpr float least_novelty = 1e-3F;  // Of what a part adds to the earlier ones.
  if (answers.size() < 2) {
    return std::nullopt;
  }
  TupleInformation tuple;
  tuple.scores_.resize(slices.size(), std::ssize(answers));
  const auto worlds = static_cast<float>(slices.size());
  for (Index part = 0; part < tuple.scores_.cols(); ++part) {
    if (!std::holds_alternative<Reals>(answers[part])) {
      return std::nullopt;
    }
    const ScoredColumn number(answers[part], ScoredColumn::Kind::number, slices, arena);
    if (!number.lumps().empty()) {
      return std::nullopt;
    }
    auto scores = tuple.scores_.col(part);
    std::ranges::copy(number[0].numbers(), scores.data());
    for (Index earlier = 0; earlier < part; ++earlier) {
      scores -= scores.dot(tuple.scores_.col(earlier)) / worlds * tuple.scores_.col(earlier);
    }
    scores /= std::sqrt(scores.squaredNorm() / worlds + least_novelty);
  }
  return tuple;
}

double TupleInformation::after(const Design& design) const {
  const Index parts = scores_.cols();
  Eigen::MatrixXd loadings(design.size(), parts);
  for (Index part = 0; part < parts; ++part) {
    loadings.col(part) = design.loadings(
        Regressor({scores_.col(part).data(), static_cast<std::size_t>(scores_.rows())}));
  }
  const Eigen::MatrixXd left =
      Eigen::MatrixXd::Identity(parts, parts) - loadings.transpose().lazyProduct(loadings);
  const double by_chance =
      static_cast<double>(parts) *
      std::log1p(-static_cast<double>(design.size()) / static_cast<double>(scores_.rows()));
  const auto seen = loadings.topRows(design.seen.size());
  const double surprise =
      seen.transpose().lazyProduct(design.seen).squaredNorm() - seen.squaredNorm();
  return std::max((by_chance + surprise) / 2 - cholesky(left).diagonal().array().log().sum(), 0.0);
}

}  // namespace sonde
