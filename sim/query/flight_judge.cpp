#include "sonde/sim/query/flight_judge.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "sonde/sim/query/bank_limit.h"
#include "sonde/sim/query/entropy.h"
#include "sonde/sim/query/regression/regression_forecaster.h"
#include "sonde/sim/query/untie.h"

namespace sonde {
namespace {

/// Whether the belief after readings is, on average, the belief before. One that learns the laws of
/// real values takes their scale from the readings, so it is not.
bool keeps_its_prior(const Belief& belief) {
  const Domain& domain = *belief.domain();
  const auto given = [](const ParameterTraits& each) { return each.certain.has_value(); };
  return std::ranges::count(domain.traits, ValueType::real, &AttributeTraits::type) == 0 ||
         (belief.without_units().empty() && std::ranges::all_of(domain.parameters, given));
}

/// How much less the entropy of counted answers seems in `draws` of them, which miss more rare
/// ones.
double entropy_missed(const AnswerSample& sample, std::size_t draws, Arena& arena) {
  const CodedAnswers coded(sample.answers, sample.worlds, arena);
  const ChanceEntropy entropy(coded.weights(Cell(sample.worlds)), grassberger_log);
  return entropy(static_cast<double>(sample.worlds)) - entropy(static_cast<double>(draws));
}

}  // namespace

// The fall in entropy varies far less between flights than a mission's score. It has the same mean
// if the belief keeps its prior.
FlightJudge::FlightJudge(const Belief& belief, const Query& query, std::span<const Reading> before,
                         Key key)
    : query_(query),
      before_(before),
      by_fall_(informs() && query.objective.best_share == 1 && keeps_its_prior(belief)) {
  if (query.spread == Spread::wide || query.of->uses_visited() || !grader_needs_before(query)) {
    scorer_.emplace(query, belief.shared_from_this());
    return;
  }
  // A divergence is biased by the answers that were too rare to be drawn before. A fall in entropy
  // is not, but with few such draws their error is most of a group's.
  const bool affordable = query.spread == Spread::few && most_worlds(belief) >= 4 * Scorer::worlds;
  const std::size_t worlds = Scorer::worlds * (informs() && (!by_fall_ || affordable) ? 4 : 1);
  Arena arena;
  const AnswerSample answers = sample(belief, worlds, key, arena);
  grader_ = make_sample_grader(query, answers, arena);
  if (by_fall_ && query.spread == Spread::few) {
    idle_fall_ = entropy_missed(answers, draws(query), arena);
  }
}

// Errors of a plain mean average out over the flights. A choice of the best would favour them.
std::size_t FlightJudge::draws(const Query& query) {
  if (query.objective.top && query.spread == Spread::few) {
    return Scorer::worlds;
  }
  const bool chooses = query.objective.top || query.objective.best_share < 1;
  return Scorer::worlds / (chooses ? 2 : 4);
}

double FlightJudge::score(const Belief& after, std::span<const Reading> drawn, Key key) const {
  // Information counts from now, so earlier readings can matter to it only as visits.
  if (informs() && drawn.empty()) {
    return 0;
  }
  if (grader_) {
    Arena arena;
    const AnswerSample answers = sample(after, draws(query_), key, arena);
    if (!by_fall_) {
      return grader_->grade(answers, arena);
    }
    // The entropy that is missed goes as the number of answers left.
    const double fall = grader_->gain(answers, arena);
    return fall - idle_fall_ * std::exp(-std::max(fall, 0.0));
  }
  std::vector<Reading> readings;
  if (!informs() || !scorer_->scores_revealed()) {
    readings.assign(before_.begin(), before_.end());
  }
  readings.insert(readings.end(), drawn.begin(), drawn.end());
  return scorer_->raw_score(after, readings, key, draws(query_));
}

AnswerSample FlightJudge::sample(const Belief& belief, std::size_t worlds, Key key,
                                 Arena& arena) const {
  AnswerSample drawn = draw_answers(*query_.of, belief, {}, worlds, key, arena);
  if (query_.spread == Spread::continuous && needs_regression(belief)) {
    drawn.answers = untied(drawn.answers, *belief.draw(word_bits, key), belief, arena);
  }
  return drawn;
}

bool FlightJudge::informs() const { return query_.objective.kind == Objective::Kind::information; }

}  // namespace sonde
