#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/query/best_answer.h"
#include "sonde/sim/query/grader.h"
#include "sonde/sim/query/sample_grader.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

struct Verdict {
  double score = 0;  ///< The thesis's g: the objective, given the readings really taken.
  Claim claim;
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

  /// With as many draws, the same score as judge() gives.
  [[nodiscard]] double score(const Belief& belief, std::span<const Reading> readings, Key key,
                             std::size_t draws = worlds) const;

  /// The same, taking a SampledBelief's sample as exact.
  [[nodiscard]] double raw_score(const Belief& belief, std::span<const Reading> readings, Key key,
                                 std::size_t draws) const;

  /// The score, if the readings alone settle it and the model does not list its worlds.
  [[nodiscard]] std::optional<double> read_score(std::span<const Reading> readings) const;

  /// The prior's score, which is worked out once.
  [[nodiscard]] double start_score() const;

  [[nodiscard]] const Query& query() const { return query_; }
  [[nodiscard]] const std::shared_ptr<const Belief>& prior() const { return prior_; }

  /// Whether scores are the information in the readings that the answer reveals.
  [[nodiscard]] bool scores_revealed() const;

  /// The revealed_surprise() of further readings under `belief`, which moves on past them.
  [[nodiscard]] double surprise(std::shared_ptr<const Belief>& belief,
                                std::span<const Reading> readings, std::size_t draws,
                                Key key) const;

  /// That score, given the sum of surprise() over `readings`.
  [[nodiscard]] double revealed_score(double surprise, std::span<const Reading> readings,
                                      std::size_t draws, Key key) const;

  /// The answer in a bank's first world; none if that lacks a parameter that the query asks for.
  [[nodiscard]] std::optional<Answer> true_answer(const Bank& truth,
                                                  std::span<const Reading> readings) const;

 private:
  [[nodiscard]] Answers listed_answers(const Bank& bank, std::span<const Reading> readings) const;
  [[nodiscard]] double exact_score(Answers answers, const Enumeration& all,
                                   std::span<const Reading> readings) const;
  [[nodiscard]] double corrected(double raw, const Belief& belief,
                                 std::span<const Reading> readings, Key key,
                                 std::size_t draws) const;
  [[nodiscard]] double gaussian_score(std::span<const Reading> readings) const;
  [[nodiscard]] AnswerSample to_grade(Answers answers, const Bank& bank,
                                      const Belief& belief) const;
  [[nodiscard]] double sampled_score(const AnswerSample& after, std::span<const Site> visited,
                                     Key key) const;
  [[nodiscard]] std::unique_ptr<SampleGrader> sample_grader(std::span<const Site> visited,
                                                            std::size_t draws, Key key) const;

  Query query_;
  std::shared_ptr<const Belief> prior_;

  // What no route changes is worked out once.
  Arena lasting_;
  std::optional<Answers> listed_answers_;
  std::optional<CodedAnswers> listed_codes_;
  std::optional<Grader> listed_grader_;
  std::unique_ptr<SampleGrader> sample_grader_;
  std::vector<double> resolutions_;  ///< By attribute, if scores_revealed().
  mutable std::mutex start_lock_;
  mutable std::optional<double> start_score_;
};

}  // namespace sonde
