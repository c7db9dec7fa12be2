#pragma once

#include <cstddef>
#include <span>

#include "sonde/sim/query/sample_grader.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// How many outcomes some drawn worlds can be split into. Past that, too few worlds show each to
/// stand for a posterior, and a held-out score errs low.
class OutcomeLimit {
 public:
  /// For the chances of outcomes, or a mean in each. No other limit is higher.
  explicit OutcomeLimit(std::size_t worlds);

  /// For the query's score. The more values its answer takes in `sample`, the lower the limit.
  /// `slack` puts up with about so many times the usual bias.
  OutcomeLimit(const Query& query, const AnswerSample& sample, Arena& arena, double slack = 1);

  /// Whether all the readings are flags or exact labels, and have no more outcomes than that.
  [[nodiscard]] bool admits(std::span<const Reading> seen, std::span<const Probe> planned,
                            const Domain& domain) const;

  /// The same for a number of binary readings.
  [[nodiscard]] bool admits_flags(std::size_t flags, bool noisy) const;

 private:
  double exact_;
  double noisy_;  ///< If any of the readings may be flipped.
};

}  // namespace sonde
