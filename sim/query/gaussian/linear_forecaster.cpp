#include "sonde/sim/query/gaussian/linear_forecaster.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <optional>
#include <utility>

#include "sonde/sim/query/gaussian/moments.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using enum Objective::Kind;

/// The parts of an answer that are not constants.
struct LinearAnswer {
  MatrixXd covariance;
  VectorXd least_variances;
  /// A row a part, a column an entry of Moments. For information the parts are first made
  /// independent, with variance 1.
  MatrixXd cross;
};

/// The score, over the outcomes of some readings: mean + Σ linear z + Σ quadratic (z² - 1), for
/// independent standard normal z.
struct ScoreLaw {
  double mean = 0;
  VectorXd linear;
  VectorXd quadratic;
};

double log_determinant_of_root(const MatrixXd& root) { return root.diagonal().array().log().sum(); }

/// `slopes` are the covariances between two sets of independent standard normal numbers.
double information_from(const MatrixXd& slopes) {
  MatrixXd left = slopes.cols() < slopes.rows() ? MatrixXd(-slopes.transpose() * slopes)
                                                : MatrixXd(-slopes * slopes.transpose());
  left.diagonal().array() += 1;
  return 0 - log_determinant_of_root(cholesky(std::move(left)));  // Never -0.
}

/// The covariance that the innovations would have if the readings had no errors.
MatrixXd beyond_noise(const ReadingLaw& law) {
  const MatrixXd errors = law.whiten(law.noise.cwiseSqrt().asDiagonal());
  return MatrixXd::Identity(law.size(), law.size()) - errors * errors.transpose();
}

class LinearForecaster final : public Forecaster {
 public:
  explicit LinearForecaster(Footing footing)
      : footing_(std::move(footing)),
        query_(footing_.query),
        linear_(has_closed_form(query_, *footing_.belief)),
        moments_(footing_.belief) {}

  double mean(std::span<const Reading> seen, std::span<const Probe> planned,
              Arena& arena) override {
    return score_law({seen, planned, arena}, Detail::mean).mean;
  }

  std::span<Outcome> outcomes(std::span<const Reading> seen, std::span<const Probe> planned,
                              Arena& arena) override {
    const ScoreLaw law = score_law({seen, planned, arena}, Detail::spread);
    if (law.linear.size() == 0) {
      return arena.filled(1, Outcome{.chance = 1, .score = law.mean});
    }
    const auto z = normals(law.linear.size());
    const VectorXd scores = z * law.linear + (z.array().square() - 1).matrix() * law.quadratic;
    const std::span<Outcome> outcomes = arena.take<Outcome>(scores.size());
    std::ranges::transform(scores, outcomes.begin(), [&](double score) {
      return Outcome{.chance = 1.0 / static_cast<double>(scores.size()), .score = law.mean + score};
    });
    return outcomes;
  }

  std::span<const Showing> showings(std::span<const Reading> seen, const Probe& probe,
                                    Arena& arena) override {
    return moments_.showings(seen, probe, arena);
  }

  [[nodiscard]] bool sums_exactly(std::span<const Probe> /*planned*/) const override {
    return true;
  }

 private:
  enum class Detail { mean, spread };

  struct Route {
    std::span<const Reading> seen;
    std::span<const Probe> planned;
    Arena& arena;
  };

  ScoreLaw score_law(const Route& route, Detail detail) {
    switch (query_.objective.kind) {
      case value:
        return value_law(route, detail);
      case probability:
        return {.mean = probability_of(route)};
      case information:
        break;
    }
    return information_law(route, detail);
  }

  ScoreLaw value_law(const Route& route, Detail detail) {
    const LinearForm form = std::move(parts(route).front());
    const double before = mean_of(form, *footing_.belief->gaussian());
    if (route.seen.empty() && detail == Detail::mean) {
      return {.mean = before};
    }
    const ReadingLaw law = moments_.law(route.seen, route.planned);
    const VectorXd slopes =
        law.whiten(at_probes(moments_.covariances(form.terms).transpose(), law));
    const Index spreads = std::min<Index>(law.planned(), 1);
    return {.mean = before + slopes.head(law.seen.size()).dot(law.seen),
            .linear = VectorXd::Constant(spreads, slopes.tail(law.planned()).norm()),
            .quadratic = VectorXd::Zero(spreads)};
  }

  /// The mean density at the true answer, or the chance of the likeliest interval. Neither depends
  /// on what the readings show.
  double probability_of(const Route& route) {
    const LinearAnswer& answer = answer_after(route);
    const ReadingLaw law = moments_.law(route.seen, route.planned);
    const MatrixXd slopes = law.whiten(at_probes(answer.cross, law));
    MatrixXd left = answer.covariance - slopes.transpose() * slopes;
    const std::optional<double>& top = query_.objective.top;
    double score = 1;
    for (Index part = 0; part < left.rows(); ++part) {  // Each given those before it.
      const double variance = std::max(left(part, part), answer.least_variances[part]);
      score *= top ? std::erf(*top / std::sqrt(8 * variance))
                   : std::numbers::inv_sqrtpi / std::sqrt(4 * variance);
      const VectorXd shared = left.col(part);
      left -= shared * shared.transpose() / variance;
    }
    return score;
  }

  ScoreLaw information_law(const Route& route, Detail detail) {
    const ReadingLaw law = linear_ ? moments_.law(route.seen, route.planned) : revealed_law(route);
    const bool revealed =
        std::ranges::all_of(law.probes, [&](const Probe& each) { return query_.reveals(each); });
    const MatrixXd slopes =
        revealed ? MatrixXd() : law.whiten(at_probes(answer_after(route).cross, law));
    ScoreLaw score{.mean = revealed ? log_determinant_of_root(law.root) -
                                          law.noise.array().log().sum() / 2
                                    : information_from(slopes)};
    const Index seen = law.seen.size();
    if (seen == 0 && detail == Detail::mean) {
      return score;
    }

    // For innovations e, the divergence is that mean plus (eᵀ explained e - trace explained) / 2.
    const MatrixXd explained = revealed ? beyond_noise(law) : MatrixXd(slopes * slopes.transpose());
    const auto known = explained.topLeftCorner(seen, seen);
    score.mean += (law.seen.dot(known * law.seen) - known.trace()) / 2;
    if (const Index planned = law.planned(); planned > 0 && detail == Detail::spread) {
      const Eigen::SelfAdjointEigenSolver<MatrixXd> axes(
          explained.bottomRightCorner(planned, planned));
      const VectorXd pull = explained.bottomLeftCorner(planned, seen) * law.seen;
      score.linear = (axes.eigenvectors().transpose() * pull).reverse();
      score.quadratic = axes.eigenvalues().reverse() / 2;
    }
    return score;
  }

  ReadingLaw revealed_law(const Route& route) {
    const auto reveals = [&](const Probe& probe) { return query_.reveals(probe); };
    std::vector<Reading> seen;
    std::vector<Probe> planned;
    std::ranges::copy_if(route.seen, std::back_inserter(seen), reveals, &Reading::probe);
    std::ranges::copy_if(route.planned, std::back_inserter(planned), reveals);
    return moments_.law(seen, planned);
  }

  /// Picks the probes' columns, and makes them rows.
  [[nodiscard]] MatrixXd at_probes(const MatrixXd& cross, const ReadingLaw& law) const {
    MatrixXd rows(law.size(), cross.rows());
    for (Index i = 0; i < law.size(); ++i) {
      rows.row(i) = cross.col(moments_.entry(law.probes[i].attribute, law.probes[i].site));
    }
    return rows;
  }

  [[nodiscard]] std::vector<LinearForm> parts(const Route& route) const {
    return query_.of->linear_parts(footing_.visited_after(route.seen, route.planned, route.arena));
  }

  const LinearAnswer& answer_after(const Route& route) {
    if (!answer_ || query_.of->uses_visited()) {
      answer_ = describe(parts(route));
    }
    return *answer_;
  }

  LinearAnswer describe(std::vector<LinearForm> forms) {
    std::erase_if(forms,
                  [&](const LinearForm& form) { return moments_.least_variance(form.terms) == 0; });
    const Index count = std::ssize(forms);
    LinearAnswer answer{.covariance = MatrixXd::Zero(count, count),
                        .least_variances = VectorXd(count),
                        .cross = MatrixXd(count, moments_.size())};
    for (Index part = 0; part < count; ++part) {
      answer.cross.row(part) = moments_.covariances(forms[part].terms);
      answer.least_variances[part] = moments_.least_variance(forms[part].terms);
    }
    for (Index part = 0; part < count; ++part) {
      for (const auto& [attribute, site, weight] : forms[part].terms) {
        answer.covariance.col(part) += weight * answer.cross.col(moments_.entry(attribute, site));
      }
    }
    if (query_.objective.kind == information) {
      // Parts may repeat one another, so each gets a little variance of its own.
      MatrixXd covariance = answer.covariance;
      covariance.diagonal() += answer.least_variances / 100;
      answer.cross = solve_lower(cholesky(std::move(covariance)), std::move(answer.cross));
    }
    return answer;
  }

  /// A Latin hypercube with a row an outcome, the same for every route.
  MatrixXd::ColsBlockXpr normals(Index columns) {
    const auto rows = static_cast<Index>(footing_.sampling.outcomes);
    for (Index column = normals_.cols(); column < columns; ++column) {
      normals_.conservativeResize(rows, column + 1);
      normals_.col(column) = column == 0 ? normal_slices(rows) : VectorXd(normals_.col(0));
      RandomStream random(footing_.key.child(column));
      for (Index row = rows - 1; row > 0; --row) {
        std::swap(normals_(row, column),
                  normals_(static_cast<Index>(random.below(row + 1)), column));
      }
    }
    return normals_.leftCols(columns);
  }

  Footing footing_;
  const Query& query_;
  bool linear_;
  Moments moments_;
  std::optional<LinearAnswer> answer_;  ///< For the last route, or all if it ignores them.
  MatrixXd normals_;
};

}  // namespace

bool has_closed_form(const Query& query, const Belief& belief) {
  const Objective& objective = query.objective;
  const bool counts_answers =
      objective.kind == probability ? query.spread == Spread::few : objective.top.has_value();
  return belief.gaussian() != nullptr && query.of && query.of->linear() && !counts_answers;
}

double mean_of(const LinearForm& form, const Gaussian& gaussian) {
  double sum = form.constant;
  for (const Term& term : form.terms) {
    sum += term.weight * gaussian.means(term.attribute)[index(term.site)];
  }
  return sum;
}

std::unique_ptr<Forecaster> make_linear_forecaster(Footing footing) {
  return std::make_unique<LinearForecaster>(std::move(footing));
}

}  // namespace sonde
