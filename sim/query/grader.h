#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sonde/sim/query/answers.h"
#include "sonde/sim/query/entropy.h"
#include "sonde/sim/query/query.h"

namespace sonde {

/// The answers that are left after some readings.
struct Posterior {
  std::span<const Share> shares;
  double mass = 0;  ///< The sum of their weights.
  /// If noise has scaled the worlds' weights, the sum of their squares.
  std::optional<double> squares;
};

/// Turns answers that can be counted into the thesis's score g.
class Grader {
 public:
  /// `before` holds the worlds before the readings. With `held_out` they are a sample with weights
  /// of 1, and no world vouches for its own answer; otherwise weights are taken for probabilities.
  Grader(const Objective& objective, const CodedAnswers& answers, const Cell& before,
         bool held_out);

  [[nodiscard]] double grade(const Posterior& after) const;

 private:
  [[nodiscard]] double value(const Posterior& after) const;
  [[nodiscard]] double largest(const Posterior& after, double own) const;
  [[nodiscard]] double probability(const Posterior& after, double own) const;
  [[nodiscard]] double likeliest(const Posterior& after, double own) const;
  [[nodiscard]] double information(const Posterior& after, double own) const;

  Objective::Kind kind_;
  std::size_t top_;  ///< 0 if there is none.
  CodedAnswers answers_;
  bool held_out_;
  std::vector<double> before_;  ///< By code.
  double total_;
  std::vector<std::uint32_t> ranks_;  ///< By code: 0 for the largest or likeliest before.
  std::vector<double> surprises_;     ///< By code: minus the logarithm of its chance before.
  double entropy_ = 0;
  std::optional<ChanceEntropy> counted_baseline_;
  std::optional<ChanceEntropy> weighted_baseline_;
};

}  // namespace sonde
