#include "sonde/sim/query/outcome_limit.h"

#include <algorithm>
#include <cmath>

#include "sonde/sim/query/answers.h"
#include "sonde/sim/query/coarsen.h"

namespace sonde {
namespace {

constexpr double worlds_an_outcome = 32;

/// As many equally likely values would have the same entropy.
double effective_values(const Query& query, const AnswerSample& sample, Arena& arena) {
  const Arena::Scope scope(arena);
  const Answers counted =
      query.spread == Spread::few
          ? sample.answers
          : coarsen(sample.answers, sample.worlds, query.objective, arena).answers;
  const CodedAnswers coded(counted, sample.worlds, arena);
  double entropy = 0;
  for (const Share& share : coded.shares(Cell(sample.worlds), arena)) {
    const double chance = share.weight / static_cast<double>(sample.worlds);
    entropy -= chance * std::log(chance);
  }
  return std::exp(entropy);
}

}  // namespace

OutcomeLimit::OutcomeLimit(std::size_t worlds)
    : exact_(static_cast<double>(worlds) / worlds_an_outcome), noisy_(exact_) {}

// An outcome needs some worlds for each value past two: enough to keep the bias in the count of
// independent sites to about 0.0005 nats, or 1% of the likeliest answer's chance. Information is
// corrected as if all worlds weighed the same, which flips make untrue. The chance that two worlds
// agree has no such bias.
OutcomeLimit::OutcomeLimit(const Query& query, const AnswerSample& sample, Arena& arena,
                           double slack)
    : OutcomeLimit(sample.worlds) {
  const Objective& objective = query.objective;
  const bool informs = objective.kind == Objective::Kind::information;
  if (!informs && (objective.kind != Objective::Kind::probability || !objective.top)) {
    return;
  }
  const double further_values = effective_values(query, sample, arena) - 2;
  const auto limit = [&](double worlds_a_value) {
    return static_cast<double>(sample.worlds) /
           std::max(worlds_an_outcome, worlds_a_value * further_values / slack);
  };
  exact_ = limit(informs ? 8 : 256);
  noisy_ = limit(informs ? 64 : 256);
}

bool OutcomeLimit::admits(std::span<const Reading> seen, std::span<const Probe> planned,
                          const Domain& domain) const {
  double outcomes = 1;
  bool noisy = false;
  const auto listable = [&](const Probe& probe) {
    const std::size_t labels = domain.labels(probe.attribute).size();
    outcomes *= static_cast<double>(std::max<std::size_t>(labels, 2));
    noisy = noisy || !probe.noise.exact();
    return (domain.type(probe.attribute) == ValueType::binary ||
            (labels > 0 && probe.noise.exact())) &&
           outcomes <= (noisy ? noisy_ : exact_);
  };
  return std::ranges::all_of(seen, listable, &Reading::probe) &&
         std::ranges::all_of(planned, listable);
}

bool OutcomeLimit::admits_flags(std::size_t flags, bool noisy) const {
  return flags == 0 || static_cast<double>(flags) <= std::log2(noisy ? noisy_ : exact_);
}

}  // namespace sonde
