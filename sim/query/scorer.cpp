#include "sonde/sim/query/scorer.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "sonde/sim/query/bank_limit.h"
#include "sonde/sim/query/fresh_beliefs.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"
#include "sonde/sim/query/gaussian/moment_information.h"
#include "sonde/sim/query/gaussian/normal_terms.h"
#include "sonde/sim/query/plain_value.h"
#include "sonde/sim/query/query_reach.h"
#include "sonde/sim/query/read_sum.h"
#include "sonde/sim/query/regression/regression_forecaster.h"
#include "sonde/sim/query/revealed.h"
#include "sonde/sim/query/untie.h"
#include "sonde/sim/world/sampled_belief.h"

namespace sonde {
namespace {

Arena& scratch() {
  thread_local Arena arena;
  return arena;
}

/// A divergence is never negative, though an estimate of one can be.
double in_range(double score, const Objective& objective) {
  return objective.kind == Objective::Kind::information ? std::max(score, 0.0) : score;
}

std::vector<double> resolutions_of(const Belief& prior) {
  const Domain& domain = *prior.domain();
  std::vector<double> resolutions(domain.attributes.size());
  const auto bank = prior.draw(Scorer::worlds / 4, Key{});
  for (std::uint32_t at = 0; at < resolutions.size(); ++at) {
    if (domain.type(Attribute{at}) == ValueType::real) {
      resolutions[at] = resolution_of(Attribute{at}, *bank, domain);
    }
  }
  return resolutions;
}

/// Fewer than `wanted` if each answer takes a pass over a large map.
std::size_t worlds_to_score(std::size_t wanted, const Query& query, const Belief& belief) {
  return query.of->uses_visited()
             ? wanted
             : std::min(wanted, affordable_worlds(large_map_reach(*query.of, belief)));
}

/// For scores that are worked out from the probes, which would take a sum for its site.
void refuse_aimed(std::span<const Reading> readings) {
  if (std::ranges::any_of(readings, [](const Reading& one) { return one.probe.sum != nullptr; })) {
    throw std::runtime_error("this query cannot be scored once a planner has aimed the sensor");
  }
}

}  // namespace

Scorer::Scorer(Query query, std::shared_ptr<const Belief> prior)
    : query_(std::move(query)), prior_(std::move(prior)) {
  if (scores_revealed()) {
    resolutions_ = resolutions_of(*prior_);
  }
  if (query_.of->uses_visited() || has_closed_form(query_, *prior_)) {
    return;
  }
  if (const Enumeration* all = prior_->enumeration()) {
    listed_answers_ = query_.of->evaluate(*all->bank, {}, lasting_);
    listed_codes_.emplace(*listed_answers_, all->bank->size(), lasting_);
    listed_grader_.emplace(query_.objective, *listed_codes_, all->cell, false);
  } else if (query_.spread != Spread::wide) {
    // Its error is common to all trials.
    sample_grader_ = sample_grader({}, 4 * worlds_to_score(4 * worlds, query_, *prior_), Key{});
  }
}

Verdict Scorer::judge(const Belief& belief, std::span<const Reading> readings, Key key) const {
  Arena& arena = scratch();
  const Arena::Scope scope(arena);
  const std::vector<Site> visited = sites_read(readings);
  // A model that assumes noise would shrink readings that the sensor took exactly.
  const std::optional<double> sum = query_.shown ? std::nullopt : read_score(readings);
  if (!sum && has_closed_form(query_, belief)) {
    return {.score = score(belief, readings, key),
            .claim = normal_claim(*query_.of, *belief.gaussian(), visited, arena)};
  }
  const auto shown = [&](const Bank& bank) {
    return query_.answer().evaluate(bank, visited, arena);
  };
  if (const Enumeration* all = belief.enumeration()) {
    const Answers answers = listed_answers(*all->bank, readings);
    const CodedAnswers* coded = listed_codes_ && !query_.shown ? &*listed_codes_ : nullptr;
    return {.score = exact_score(answers, *all, readings),
            .claim = listed_claim(query_, query_.shown ? shown(*all->bank) : answers, coded,
                                  all->cell, all->bank->size(), arena)};
  }
  if (sum) {
    const std::optional<double> end = query_.spread == Spread::few ? std::nullopt : sum;
    return {.score = *sum, .claim = {.answer = *sum, .confidence = 1, .low = end, .high = end}};
  }
  if (has_normal_terms(query_, belief)) {
    const NormalTerms terms(belief.shared_from_this(), query_, worlds);
    const auto sample = [&](std::size_t draws, Key own) {
      return AnswerSample{terms.draw_answers(visited, draws, own, arena), draws};
    };
    return {.score = terms.expected_answer(visited, arena),
            .claim = sampled_claim(query_, sample(worlds, key.child(0)),
                                   sample(worlds / 4, key.child(2)), arena)};
  }
  const auto bank = belief.draw(worlds_to_score(worlds, query_, belief), key.child(0));
  const auto fresh = belief.draw(bank->size() / 4, key.child(2));
  const Answers answers = query_.of->evaluate(*bank, visited, arena);
  return {.score = scores_revealed() ? score(belief, readings, key)
                                     : corrected(sampled_score(to_grade(answers, *bank, belief),
                                                               visited, key.child(1)),
                                                 belief, readings, key, worlds),
          .claim = sampled_claim(query_, {query_.shown ? shown(*bank) : answers, bank->size()},
                                 {shown(*fresh), fresh->size()}, arena)};
}

double Scorer::score(const Belief& belief, std::span<const Reading> readings, Key key,
                     std::size_t draws) const {
  return corrected(raw_score(belief, readings, key, draws), belief, readings, key, draws);
}

// A sample diverges from the prior even when its readings tell nothing.
double Scorer::corrected(double raw, const Belief& belief, std::span<const Reading> readings,
                         Key key, std::size_t draws) const {
  if (query_.objective.kind != Objective::Kind::information || scores_revealed() ||
      work_in(belief) == 0) {
    return raw;
  }
  const double thin = raw_score(*thin_sample(belief), readings, key, draws);
  return in_range(without_sample_bias(raw, thin), query_.objective);
}

double Scorer::raw_score(const Belief& belief, std::span<const Reading> readings, Key key,
                         std::size_t draws) const {
  const Arena::Scope scope(scratch());
  if (const std::optional<double> sum = read_score(readings)) {
    return *sum;
  }
  if (has_closed_form(query_, belief)) {
    if (const auto quick = information_by_moments(query_, *prior_, belief, readings)) {
      return *quick;
    }
    return query_.objective.kind == Objective::Kind::value
               ? mean_of(query_.of->linear_parts(sites_read(readings)).front(), *belief.gaussian())
               : gaussian_score(readings);
  }
  if (const Enumeration* all = belief.enumeration()) {
    return exact_score(listed_answers(*all->bank, readings), *all, readings);
  }
  if (scores_revealed()) {
    std::shared_ptr<const Belief> before = prior_;
    return revealed_score(surprise(before, readings, draws, key.child(1)), readings, draws,
                          key.child(1));
  }
  const std::vector<Site> visited = sites_read(readings);
  if (has_normal_terms(query_, belief)) {
    return NormalTerms(belief.shared_from_this(), query_, draws)
        .expected_answer(visited, scratch());
  }
  const auto bank = belief.draw(worlds_to_score(draws, query_, belief), key.child(0));
  return sampled_score(to_grade(query_.of->evaluate(*bank, visited, scratch()), *bank, belief),
                       visited, key.child(1));
}

std::optional<double> Scorer::read_score(std::span<const Reading> readings) const {
  if (prior_->enumeration() != nullptr) {
    return std::nullopt;
  }
  const std::optional<double> sum = read_sum(query_, *prior_->domain(), readings, scratch());
  return sum ? std::optional(as_written(static_cast<float>(*sum))) : sum;
}

double Scorer::start_score() const {
  const std::scoped_lock lock(start_lock_);
  if (!start_score_) {
    // Its error is common to all trials. Several banks in turn take less memory than a large one.
    double mean = 0;
    for (int banks = 1; banks <= 4; ++banks) {
      mean += (score(*prior_, {}, Key{}.child(banks)) - mean) / banks;
    }
    start_score_ = mean;
  }
  return *start_score_;
}

bool Scorer::scores_revealed() const {
  return query_.spread == Spread::wide && prior_->enumeration() == nullptr &&
         !has_closed_form(query_, *prior_);
}

double Scorer::surprise(std::shared_ptr<const Belief>& belief, std::span<const Reading> readings,
                        std::size_t draws, Key key) const {
  refuse_aimed(readings);
  return revealed_surprise(query_, belief, readings, resolutions_, draws, key);
}

double Scorer::revealed_score(double surprise, std::span<const Reading> readings, std::size_t draws,
                              Key key) const {
  if (sites_read(readings).empty()) {
    return 0;
  }
  const Arena::Scope scope(scratch());
  return in_range(surprise +
                      revealed_likelihood(query_, *prior_, readings, resolutions_, draws, key) +
                      (prior_->gaussian() != nullptr ? gaussian_score(readings) : 0),
                  query_.objective);
}

std::optional<Answer> Scorer::true_answer(const Bank& truth,
                                          std::span<const Reading> readings) const {
  const Arena::Scope scope(scratch());
  const QueryFunction& function = query_.answer();
  if (std::ranges::any_of(function.parameters(),
                          [&](Parameter each) { return truth.parameter(each).empty(); })) {
    return std::nullopt;
  }
  return answer_in(0, function.evaluate(truth, sites_read(readings), scratch()), function.type());
}

Answers Scorer::listed_answers(const Bank& bank, std::span<const Reading> readings) const {
  return listed_answers_ ? *listed_answers_
                         : query_.of->evaluate(bank, sites_read(readings), scratch());
}

double Scorer::exact_score(Answers answers, const Enumeration& all,
                           std::span<const Reading> readings) const {
  if (is_plain_value(query_.objective)) {
    return mean_of(answers.front(), all.cell);
  }
  const CodedAnswers coded =
      listed_codes_ ? *listed_codes_ : CodedAnswers(answers, all.bank->size(), scratch());
  const std::vector<double> weights = coded.weights(all.cell);
  const std::vector<Share> shares = shares_of(weights);
  const bool noisy = std::ranges::any_of(
      readings, [](const Reading& reading) { return !reading.probe.noise.exact(); });
  const Posterior posterior{.shares = shares,
                            .mass = std::reduce(weights.begin(), weights.end()),
                            .squares = noisy ? std::optional(0.0) : std::nullopt};
  return in_range(
      listed_grader_
          ? listed_grader_->grade(posterior)
          : Grader(query_.objective, coded, prior_->enumeration()->cell, false).grade(posterior),
      query_.objective);
}

double Scorer::gaussian_score(std::span<const Reading> readings) const {
  refuse_aimed(readings);
  std::vector<Reading> seen;
  std::ranges::copy_if(readings, std::back_inserter(seen),
                       [](const Reading& reading) { return reading.value.has_value(); });
  return make_linear_forecaster({.belief = prior_, .query = query_})->mean(seen, {}, scratch());
}

AnswerSample Scorer::to_grade(Answers answers, const Bank& bank, const Belief& belief) const {
  const bool ties_mislead = query_.spread == Spread::continuous && grader_needs_before(query_) &&
                            needs_regression(belief);
  return {ties_mislead ? untied(answers, bank, belief, scratch()) : answers, bank.size()};
}

double Scorer::sampled_score(const AnswerSample& after, std::span<const Site> visited,
                             Key key) const {
  if (query_.objective.kind == Objective::Kind::information && visited.empty()) {
    return 0;
  }
  return in_range(sample_grader_
                      ? sample_grader_->grade(after, scratch())
                      : sample_grader(visited, after.worlds, key)->grade(after, scratch()),
                  query_.objective);
}

std::unique_ptr<SampleGrader> Scorer::sample_grader(std::span<const Site> visited,
                                                    std::size_t draws, Key key) const {
  if (!grader_needs_before(query_)) {
    return make_sample_grader(query_, {}, scratch());
  }
  const Arena::Scope scope(scratch());
  AnswerSample before = draw_answers(*query_.of, *prior_, visited, draws, key, scratch());
  // Any few worlds show the values that are certain.
  before.answers = to_grade(before.answers, *prior_->draw(word_bits, key), *prior_).answers;
  return make_sample_grader(query_, before, scratch());
}

}  // namespace sonde
