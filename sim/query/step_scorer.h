#pragma once

#include <memory>
#include <span>

#include "sonde/sim/query/read_sum.h"
#include "sonde/sim/query/scorer.h"
#include "sonde/sim/world/running_belief.h"

namespace sonde {

/// Scores one mission's readings as they grow. Where a score needs fresh worlds it draws few, since
/// their errors average out over trials.
class StepScorer {
 public:
  /// `scorer` must outlive this. With `precise`, it draws as many worlds as a final score does.
  StepScorer(const Scorer& scorer, double start_score, Key key, bool precise = false);

  /// `readings` start with those of the last call. Throws ImpossibleReading.
  [[nodiscard]] double score(std::span<const Reading> readings);

 private:
  [[nodiscard]] bool has_news(std::span<const Reading> readings);
  [[nodiscard]] std::size_t draws() const;

  const Scorer& scorer_;
  Key key_;
  bool precise_;
  RunningBelief belief_;
  RunningReadSum sum_;
  std::size_t scored_ = 0;  ///< How many readings `score_` is for.
  double score_;

  // For revealed_surprise(), which adds up.
  std::shared_ptr<const Belief> revealed_;
  double surprise_ = 0;
};

}  // namespace sonde
