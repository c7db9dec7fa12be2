#include "sonde/sim/query/step_scorer.h"

#include <algorithm>

namespace sonde {

StepScorer::StepScorer(const Scorer& scorer, double start_score, Key key, bool precise)
    : scorer_(scorer),
      key_(key),
      precise_(precise),
      belief_(scorer.prior()),
      sum_(scorer.query(), *scorer.prior()->domain()),
      score_(start_score),
      revealed_(scorer.prior()) {}

double StepScorer::score(std::span<const Reading> readings) {
  const Key key = key_.child(readings.size());
  thread_local Arena scratch;
  const bool listed = scorer_.prior()->enumeration() != nullptr;
  if (const std::optional<double> sum = listed ? std::nullopt : sum_.after(readings, scratch)) {
    score_ = as_written(static_cast<float>(*sum));
  } else if (scorer_.scores_revealed()) {
    surprise_ += scorer_.surprise(revealed_, readings.subspan(scored_), draws(), key);
    score_ = scorer_.revealed_score(surprise_, readings, draws(), key);
  } else if (has_news(readings)) {
    score_ = scorer_.score(belief_.given(readings), readings, key, draws());
  }
  scored_ = readings.size();
  return score_;
}

bool StepScorer::has_news(std::span<const Reading> readings) {
  const std::span<const Reading> earlier = readings.first(scored_);
  const Belief& belief = belief_.given(earlier);
  return std::ranges::any_of(readings.subspan(scored_), [&](const Reading& reading) {
    const Probe& probe = reading.probe;
    const auto visits_it = [&](const Reading& other) {
      return other.value && other.probe.site == probe.site;
    };
    return reading.value && (!belief.certain(probe.attribute, probe.site) ||
                             (scorer_.query().of->heeds_visit(probe.site) &&
                              std::ranges::none_of(earlier, visits_it)));
  });
}

std::size_t StepScorer::draws() const {
  if (precise_) {
    return Scorer::worlds;
  }
  constexpr std::size_t fewest = 128;
  const Query& query = scorer_.query();
  const Objective& objective = query.objective;
  const bool counted = query.spread == Spread::few;
  if (objective.top && counted) {
    // The leading answers must be drawn often enough to be told from the rest.
    const double each = std::max(score_ / *objective.top, 1.0 / Scorer::worlds);
    return std::min(Scorer::worlds, static_cast<std::size_t>(fewest / each));
  }
  const bool unbiased =
      !objective.top && (objective.kind == Objective::Kind::value ||
                         (objective.kind == Objective::Kind::probability && counted));
  return unbiased ? fewest : 4 * fewest;
}

}  // namespace sonde
