#pragma once

#include <optional>
#include <span>

#include "sonde/sim/query/answers.h"
#include "sonde/sim/query/sample_grader.h"
#include "sonde/sim/world/gaussian.h"

namespace sonde {

/// What a belief says of the answer.
struct Claim {
  static constexpr double interval_chance = 0.9;

  Answer answer;  ///< The likeliest; or the median, if answers seldom repeat.
  /// The chance of the interval if there is one, and otherwise of `answer`. A tuple of continuous
  /// numbers has none.
  std::optional<double> confidence;
  /// The central interval of a continuous number, with both its ends.
  std::optional<double> low;
  std::optional<double> high;
};

/// One world's answer. A tuple is a text: "(1, 2.5, healthy)".
[[nodiscard]] Answer answer_in(std::size_t world, Answers answers, const AnswerType& type);

/// From every world that a belief allows. `coded` are the same answers, if they are at hand.
[[nodiscard]] Claim listed_claim(const Query& query, Answers answers, const CodedAnswers* coded,
                                 const Cell& cell, std::size_t worlds, Arena& arena);

/// The claim is chosen on `drawn`, where it would look too good, so its chance is taken on `fresh`.
[[nodiscard]] Claim sampled_claim(const Query& query, const AnswerSample& drawn,
                                  const AnswerSample& fresh, Arena& arena);

/// For a linear function.
[[nodiscard]] Claim normal_claim(const QueryFunction& function, const Gaussian& gaussian,
                                 std::span<const Site> visited, Arena& arena);

}  // namespace sonde
