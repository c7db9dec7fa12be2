#include "sonde/sim/query/gaussian/normal_terms.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "sonde/core/normal.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"

namespace sonde {
namespace {

/// One real attribute at a few sites, which is all that a SiteSum asks for if they are the visited.
class FewSites final : public Bank {
 public:
  /// `values` has a run of `worlds` numbers for each site.
  FewSites(std::span<const Site> sites, Reals values, std::size_t worlds)
      : sites_(sites), values_(values), worlds_(worlds) {}

  [[nodiscard]] std::size_t size() const override { return worlds_; }
  [[nodiscard]] ValueType type(Attribute /*attribute*/) const override { return ValueType::real; }
  [[nodiscard]] Bits bits(Attribute /*attribute*/, Site /*site*/) const override { return {}; }
  [[nodiscard]] Reals reals(Attribute /*attribute*/, Site site) const override {
    const auto at = static_cast<std::size_t>(std::ranges::find(sites_, site) - sites_.begin());
    return values_.subspan(at * worlds_, worlds_);
  }

 private:
  std::span<const Site> sites_;
  Reals values_;
  std::size_t worlds_;
};

Reals answers_at(const QueryFunction& of, std::span<const Site> visited, Reals values,
                 std::size_t worlds, Arena& arena) {
  return std::get<Reals>(of.evaluate(FewSites(visited, values, worlds), visited, arena).front());
}

/// Times its transpose, it gives the covariance, which is singular once a site is certain.
Eigen::MatrixXd any_root(const Eigen::MatrixXd& covariance) {
  const Eigen::LDLT<Eigen::MatrixXd> factors(covariance);
  Eigen::MatrixXd root = factors.matrixL();
  root *= factors.vectorD().cwiseMax(0).cwiseSqrt().asDiagonal();
  return factors.transpositionsP().transpose() * root;
}

}  // namespace

/// Slices of the standard normal law, each with its mean and its chance. A term may jump or bend
/// anywhere, so they are many, and end at logistic quantiles to reach far into the tails.
struct NormalTerms::Rule {
  explicit Rule(Eigen::Index slices) : nodes(slices), chances(slices) {
    const auto edge = [&](Eigen::Index at) {
      return 0.8 * std::log(static_cast<double>(at) / static_cast<double>(slices - at));
    };
    const auto density = [](double z) {
      return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    };
    for (Eigen::Index at = 0; at < slices; ++at) {
      chances[at] = chance_below(edge(at + 1)) - chance_below(edge(at));
      nodes[at] = (density(edge(at)) - density(edge(at + 1))) / chances[at];
    }
  }

  static const Rule* finer_than(std::size_t worlds) {
    static const Rule coarse(128);
    static const Rule fine(4096);
    return worlds < 4096 ? &coarse : &fine;
  }

  Eigen::ArrayXd nodes;
  Eigen::ArrayXd chances;
};

bool has_normal_terms(const Query& query, const Belief& belief) {
  if (!query.sums_sites() || belief.gaussian() == nullptr || has_closed_form(query, belief)) {
    return false;
  }
  const std::vector<Attribute>& attributes = query.of->site_sum()->attributes;
  return attributes.size() == 1 && belief.domain()->type(attributes.front()) == ValueType::real;
}

NormalTerms::NormalTerms(std::shared_ptr<const Belief> belief, const Query& query,
                         std::size_t worlds)
    : belief_(std::move(belief)), of_(query.of), rule_(Rule::finer_than(worlds)) {
  thread_local Arena arena;
  const Arena::Scope scope(arena);
  constant_ = answers_at(*of_, {}, {}, 1, arena).front();
}

double NormalTerms::expected_term(Site site, Arena& arena, double shift, double explained) const {
  const Arena::Scope scope(arena);
  const Gaussian& gaussian = *belief_->gaussian();
  const double mean = gaussian.means(attribute())[index(site)] + shift;
  double variance = 0;
  gaussian.covariances_at(attribute(), site, {&site, 1}, {&variance, 1});
  const double sd = std::sqrt(std::max(variance - explained, 0.0));

  const Eigen::Index count = rule_->nodes.size();
  const std::span<float> values = arena.take<float>(count);
  Eigen::Map<Eigen::ArrayXf>(values.data(), count) = (mean + sd * rule_->nodes).cast<float>();
  const Reals answers = answers_at(*of_, {&site, 1}, values, values.size(), arena);
  const Eigen::Map<const Eigen::ArrayXf> each(answers.data(), count);
  return ((each.cast<double>() - constant_) * rule_->chances).sum();
}

double NormalTerms::expected_answer(std::span<const Site> visited, Arena& arena) const {
  double sum = constant_;
  for (const Site site : visited) {
    sum += expected_term(site, arena);
  }
  return sum;
}

Answers NormalTerms::draw_answers(std::span<const Site> visited, std::size_t worlds, Key key,
                                  Arena& arena) const {
  const Gaussian& gaussian = *belief_->gaussian();
  const Eigen::Index sites = std::ssize(visited);
  Eigen::MatrixXd covariance(sites, sites);
  Eigen::RowVectorXf means(sites);
  for (Eigen::Index at = 0; at < sites; ++at) {
    means[at] = static_cast<float>(gaussian.means(attribute())[index(visited[at])]);
    gaussian.covariances_at(attribute(), visited[at], visited,
                            {covariance.col(at).data(), visited.size()});
  }
  Eigen::MatrixXf values(worlds, sites);
  RandomStream random(key);
  random.fill_normal({values.data(), worlds * visited.size()});
  values = values * any_root(covariance).transpose().cast<float>();
  values.rowwise() += means;
  const Reals answers =
      answers_at(*of_, visited, {values.data(), worlds * visited.size()}, worlds, arena);
  return only(answers, arena);
}

}  // namespace sonde
