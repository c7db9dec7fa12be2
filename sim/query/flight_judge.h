#pragma once

#include <memory>
#include <optional>
#include <span>

#include "sonde/sim/query/scorer.h"

namespace sonde {

/// Scores what simulated flights have read. Its own error is common to all that it scores.
class FlightJudge {
 public:
  /// `belief` already has `before`. That and `query` must outlive this.
  FlightJudge(const Belief& belief, const Query& query, std::span<const Reading> before, Key key);

  /// How many worlds a score takes.
  [[nodiscard]] static std::size_t draws(const Query& query);

  /// `after` has the `drawn` readings too, unless the answer is wide: that has no use for it.
  [[nodiscard]] double score(const Belief& after, std::span<const Reading> drawn, Key key) const;

 private:
  [[nodiscard]] AnswerSample sample(const Belief& belief, std::size_t worlds, Key key,
                                    Arena& arena) const;
  [[nodiscard]] bool informs() const;

  const Query& query_;
  std::span<const Reading> before_;
  bool by_fall_;          ///< Whether the fall in entropy stands in for the score.
  double idle_fall_ = 0;  ///< How far it seems to fall with no readings.
  std::unique_ptr<SampleGrader> grader_;
  std::optional<Scorer> scorer_;  ///< If there is no grader.
};

}  // namespace sonde
