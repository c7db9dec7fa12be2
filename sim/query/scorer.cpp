#include "sonde/sim/query/scorer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "sonde/sim/query/best_answer.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"

namespace sonde {
namespace {

Arena& scratch() {
  thread_local Arena arena;
  return arena;
}

/// The chance that a binary probe's true value is `value`, on fresh worlds.
double chance_of(const Belief& belief, const Probe& probe, double value, Key key) {
  const auto bank = belief.draw(Scorer::worlds, key);
  const double one = mean_of(column_of(*bank, probe), Cell(Scorer::worlds));
  return value != 0 ? one : 1 - one;
}

/// Of a linear function. For a normal law it is also the median.
Answer mean_answer(const QueryFunction& function, const Gaussian& gaussian,
                   std::span<const Site> visited) {
  std::vector<Column> parts;
  for (const LinearForm& form : function.linear_parts(visited)) {
    parts.emplace_back(Reals(scratch().filled(1, static_cast<float>(mean_of(form, gaussian)))));
  }
  return answer_in(0, parts, function.type());
}

}  // namespace

Scorer::Scorer(Query query, std::shared_ptr<const Belief> prior)
    : query_(std::move(query)), prior_(std::move(prior)) {
  if (query_.of->uses_visited() || has_closed_form(query_, *prior_)) {
    return;
  }
  if (const Enumeration* all = prior_->enumeration()) {
    listed_answers_ = query_.of->evaluate(*all->bank, {}, lasting_);
    listed_codes_.emplace(*listed_answers_, all->bank->size(), lasting_);
    listed_grader_.emplace(query_.objective, *listed_codes_, all->cell, false);
  } else if (query_.spread != Spread::wide) {
    sample_grader_ = sample_grader({}, 16 * worlds, Key{});  // Its error is common to all trials.
  }
}

Verdict Scorer::judge(const Belief& belief, std::span<const Reading> readings, Key key) const {
  const Arena::Scope scope(scratch());
  const std::vector<Site> visited = sites_read(readings);
  if (has_closed_form(query_, belief)) {
    const Gaussian& gaussian = *belief.gaussian();
    return {.score = query_.objective.kind == Objective::Kind::value
                         ? mean_of(query_.of->linear_parts(visited).front(), gaussian)
                         : gaussian_score(readings),
            .answer = mean_answer(*query_.of, gaussian, visited)};
  }
  const Enumeration* all = belief.enumeration();
  std::optional<Enumeration> drawn;
  const Enumeration& some =
      all != nullptr ? *all : drawn.emplace(belief.draw(worlds, key.child(0)), Cell(worlds));
  const Answers answers =
      listed_answers_ ? *listed_answers_ : query_.of->evaluate(*some.bank, visited, scratch());

  const bool noisy = std::ranges::any_of(
      readings, [](const Reading& reading) { return !reading.probe.noise.exact(); });
  const double score = all != nullptr ? exact_score(answers, *all, noisy)
                                      : sampled_score(answers, readings, key.child(1));
  // A divergence is never negative, though an estimate of one can be.
  return {
      .score = query_.objective.kind == Objective::Kind::information ? std::max(score, 0.0) : score,
      .answer = best_answer(
          query_.shown ? query_.shown->evaluate(*some.bank, visited, scratch()) : answers, some,
          all != nullptr)};
}

Answer Scorer::true_answer(const Bank& truth, std::span<const Reading> readings) const {
  const Arena::Scope scope(scratch());
  const QueryFunction& function = query_.answer();
  return answer_in(0, function.evaluate(truth, sites_read(readings), scratch()), function.type());
}

double Scorer::exact_score(Answers answers, const Enumeration& all, bool noisy) const {
  if (query_.objective.kind == Objective::Kind::value && !query_.objective.top) {
    return mean_of(answers.front(), all.cell);
  }
  const CodedAnswers coded =
      listed_codes_ ? *listed_codes_ : CodedAnswers(answers, all.bank->size(), scratch());
  const std::vector<double> weights = coded.weights(all.cell);
  const std::vector<Share> shares = shares_of(weights);
  const Posterior posterior{.shares = shares,
                            .mass = std::reduce(weights.begin(), weights.end()),
                            .squares = noisy ? std::optional(0.0) : std::nullopt};
  return listed_grader_
             ? listed_grader_->grade(posterior)
             : Grader(query_.objective, coded, prior_->enumeration()->cell, false).grade(posterior);
}

double Scorer::gaussian_score(std::span<const Reading> readings) const {
  std::vector<Reading> seen;
  std::ranges::copy_if(readings, std::back_inserter(seen),
                       [](const Reading& reading) { return reading.value.has_value(); });
  return make_linear_forecaster({.belief = prior_, .query = query_})->mean(seen, {}, scratch());
}

double Scorer::sampled_score(Answers answers, std::span<const Reading> readings, Key key) const {
  if (query_.objective.kind == Objective::Kind::information && sites_read(readings).empty()) {
    return 0;
  }
  if (query_.spread == Spread::wide) {
    return revealed_information(readings, key) +
           (prior_->gaussian() != nullptr ? gaussian_score(readings) : 0);
  }
  const AnswerSample after{answers, worlds};
  return sample_grader_ ? sample_grader_->grade(after, scratch())
                        : sample_grader(sites_read(readings), worlds, key)->grade(after, scratch());
}

std::unique_ptr<SampleGrader> Scorer::sample_grader(std::span<const Site> visited,
                                                    std::size_t draws, Key key) const {
  if (!grader_needs_before(query_)) {
    return make_sample_grader(query_, {}, scratch());
  }
  const Arena::Scope scope(scratch());
  const auto bank = prior_->draw(draws, key);
  return make_sample_grader(query_, {query_.of->evaluate(*bank, visited, scratch()), draws},
                            scratch());
}

// For binary values that the answer holds, the divergence from the prior is the readings'
// log-likelihood as expected afterwards, less their log-probability beforehand.
double Scorer::revealed_information(std::span<const Reading> readings, Key key) const {
  std::vector<Reading> revealed;
  std::ranges::copy_if(readings, std::back_inserter(revealed), [&](const Reading& reading) {
    return reading.value && query_.reveals(reading.probe) &&
           prior_->domain()->type(reading.probe.attribute) == ValueType::binary;
  });
  const std::shared_ptr<const Belief> last = prior_->given(revealed);
  std::shared_ptr<const Belief> belief = prior_;
  double divergence = 0;
  for (std::size_t i = 0; i < revealed.size(); ++i) {
    const auto& [probe, value] = revealed[i];
    const double flip = probe.noise.flip;
    const double foreseen =
        std::lerp(flip, 1 - flip, chance_of(*belief, probe, *value, key.child(i)));
    divergence -= std::log(std::max(foreseen, 0.5 / worlds));
    if (flip > 0) {
      divergence +=
          std::lerp(std::log(flip), std::log(1 - flip), chance_of(*last, probe, *value, key));
    }
    belief = belief->given({&revealed[i], 1});
  }
  return divergence;
}

Answer Scorer::best_answer(Answers answers, const Enumeration& some, bool listed) const {
  const AnswerType& type = query_.answer().type();
  if (type.kind == AnswerType::Kind::boolean) {
    return mean_of(answers.front(), some.cell) > 0.5 ? 1.0 : 0.0;
  }
  if (!listed && query_.shown_spread != Spread::few) {
    return typical_answer(answers, worlds, type, scratch());
  }
  return likeliest_answer(answers,
                          listed_codes_ && !query_.shown
                              ? *listed_codes_
                              : CodedAnswers(answers, some.bank->size(), scratch()),
                          some.cell, type);
}

}  // namespace sonde
