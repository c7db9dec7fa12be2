#pragma once

#include <memory>
#include <optional>
#include <span>

#include "sonde/core/arena.h"
#include "sonde/sim/query/grader.h"
#include "sonde/sim/query/sample_grader.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

struct Verdict {
  double score = 0;  ///< The thesis's g: the objective, given the readings really taken.
  Answer answer;     ///< The likeliest; or the median, if answers seldom repeat.
};

/// Grades what a mission has learned: exactly if the belief lists its worlds or the query has a
/// closed form, and otherwise on worlds that no planner has seen. Threads share it.
class Scorer {
 public:
  static constexpr std::size_t worlds = 4096;

  Scorer(Query query, std::shared_ptr<const Belief> prior);

  /// `belief` is the prior, given `readings`.
  [[nodiscard]] Verdict judge(const Belief& belief, std::span<const Reading> readings,
                              Key key) const;

  /// The answer in a bank's first world.
  [[nodiscard]] Answer true_answer(const Bank& truth, std::span<const Reading> readings) const;

 private:
  [[nodiscard]] double exact_score(Answers answers, const Enumeration& all, bool noisy) const;
  [[nodiscard]] double gaussian_score(std::span<const Reading> readings) const;
  [[nodiscard]] double sampled_score(Answers answers, std::span<const Reading> readings,
                                     Key key) const;
  [[nodiscard]] std::unique_ptr<SampleGrader> sample_grader(std::span<const Site> visited,
                                                            std::size_t draws, Key key) const;
  [[nodiscard]] double revealed_information(std::span<const Reading> readings, Key key) const;
  [[nodiscard]] Answer best_answer(Answers answers, const Enumeration& some, bool listed) const;

  Query query_;
  std::shared_ptr<const Belief> prior_;

  // What no route changes is worked out once.
  Arena lasting_;
  std::optional<Answers> listed_answers_;
  std::optional<CodedAnswers> listed_codes_;
  std::optional<Grader> listed_grader_;
  std::unique_ptr<SampleGrader> sample_grader_;
};

}  // namespace sonde
