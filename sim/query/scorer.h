#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/query/answers.h"
#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

struct Verdict {
  double score = 0;  ///< The thesis's g: the objective, given the readings really taken.
  Answer answer;     ///< The likeliest.
};

/// Grades what a mission has learned: exactly if the belief lists its worlds, and otherwise on
/// worlds that no planner has seen. Threads share it.
class Scorer {
 public:
  static constexpr std::size_t worlds = 4096;

  Scorer(Query query, std::shared_ptr<const Belief> prior);

  [[nodiscard]] Verdict judge(const Belief& belief, std::span<const Site> visited, Key key) const;

  /// The answer in a bank's first world.
  [[nodiscard]] Answer true_answer(const Bank& truth, std::span<const Site> visited) const;

 private:
  [[nodiscard]] std::vector<double> weights(const Belief& belief, std::span<const Site> visited,
                                            std::size_t draws, Key key) const;

  Query query_;
  std::shared_ptr<const Belief> prior_;

  // What no route changes is worked out once.
  Arena lasting_;
  std::optional<CodedAnswers> listed_answers_;
  std::optional<std::vector<double>> prior_weights_;
};

}  // namespace sonde
