#pragma once

#include <cstddef>
#include <memory>

#include "sonde/sim/query/query.h"

namespace sonde {

/// The answers of some equally likely worlds.
struct AnswerSample {
  Answers answers;
  std::size_t worlds = 0;
};

/// Gives the thesis's score g from answers drawn after some readings. Threads may share it.
class SampleGrader {
 public:
  virtual ~SampleGrader() = default;

  [[nodiscard]] virtual double grade(const AnswerSample& after, Arena& arena) const = 0;

  /// Has the same mean over the outcomes of the readings as grade(), perhaps with less noise.
  /// For information it is the fall in entropy.
  [[nodiscard]] virtual double gain(const AnswerSample& after, Arena& arena) const {
    return grade(after, arena);
  }
};

/// Whether the query's grader needs `before`: for information, and for any probability of a
/// continuous answer.
[[nodiscard]] bool grader_needs_before(const Query& query);

/// `before` was drawn before those readings, with the same sites visited. The grader keeps no
/// reference to it. The query's spread is not `wide`.
[[nodiscard]] std::unique_ptr<SampleGrader> make_sample_grader(const Query& query,
                                                               const AnswerSample& before,
                                                               Arena& arena);

}  // namespace sonde
