#include "sonde/sim/query/scorer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "sonde/sim/query/grader.h"

namespace sonde {
namespace {

Arena& scratch() {
  thread_local Arena arena;
  return arena;
}

double sum(std::span<const double> weights) { return std::reduce(weights.begin(), weights.end()); }

/// The divergence of one sample of answers from another, drawn apart from it.
double sampled_divergence(std::span<const double> now, std::span<const double> before) {
  const auto log = [](double count) { return grassberger_log(static_cast<std::size_t>(count)); };
  const double total = sum(now);
  const double total_before = sum(before);
  double divergence = 0;
  for (const auto& [code, count] : shares_of(now)) {
    // An answer too rare to have been drawn before counts as half a draw.
    const double chance_before = std::max(before[code], 0.5) / total_before;
    divergence += count / total * (log(count) - log(total) - std::log(chance_before));
  }
  return divergence;
}

}  // namespace

Scorer::Scorer(Query query, std::shared_ptr<const Belief> prior)
    : query_(std::move(query)), prior_(std::move(prior)) {
  if (query_.of->uses_visited()) {
    return;
  }
  if (const Enumeration* all = prior_->enumeration()) {
    listed_answers_.emplace(query_.of->evaluate(*all->bank, {}, lasting_), query_.of->type(),
                            all->bank->size(), lasting_);
  }
  if (query_.objective.kind == Objective::Kind::information) {
    constexpr std::size_t draws = 16 * worlds;  // Their error is common to all trials.
    prior_weights_ = weights(*prior_, {}, draws, Key{});
  }
}

Verdict Scorer::judge(const Belief& belief, std::span<const Site> visited, Key key) const {
  const std::vector<double> now = weights(belief, visited, worlds, key.child(0));
  const auto likeliest = static_cast<std::uint32_t>(std::ranges::max_element(now) - now.begin());
  Verdict verdict{.answer = decode(likeliest, query_.of->type())};

  const bool exact = belief.enumeration() != nullptr;
  const Estimator estimator = exact ? Estimator::plug_in : Estimator::held_out;
  if (query_.objective.kind != Objective::Kind::information) {
    verdict.score = Grader(query_.objective, estimator, now).grade(shares_of(now), sum(now));
    return verdict;
  }
  const std::vector<double> before =
      prior_weights_ ? *prior_weights_ : weights(*prior_, visited, worlds, key.child(1));
  verdict.score = exact
                      ? Grader(query_.objective, estimator, before).grade(shares_of(now), sum(now))
                      : sampled_divergence(now, before);
  return verdict;
}

Answer Scorer::true_answer(const Bank& truth, std::span<const Site> visited) const {
  const Arena::Scope scope(scratch());
  const CodedAnswers answers(query_.of->evaluate(truth, visited, scratch()), query_.of->type(),
                             truth.size(), scratch());
  return decode(answers.codes().front(), query_.of->type());
}

std::vector<double> Scorer::weights(const Belief& belief, std::span<const Site> visited,
                                    std::size_t draws, Key key) const {
  const Enumeration* all = belief.enumeration();
  if (listed_answers_) {
    return listed_answers_->weights(all->cell);
  }
  const auto weigh = [&](const Enumeration& some) -> std::vector<double> {
    const Arena::Scope scope(scratch());
    const Column column = query_.of->evaluate(*some.bank, visited, scratch());
    if (const Bits* yes = std::get_if<Bits>(&column)) {
      const double share = some.cell.mass(*yes);
      return {some.cell.mass() - share, share};
    }
    return CodedAnswers(column, query_.of->type(), some.bank->size(), scratch()).weights(some.cell);
  };
  return all != nullptr ? weigh(*all) : weigh({belief.draw(draws, key), Cell(draws)});
}

}  // namespace sonde
