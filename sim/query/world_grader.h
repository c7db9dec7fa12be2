#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "sonde/sim/estimators/points.h"
#include "sonde/sim/query/grader.h"
#include "sonde/sim/query/sample_grader.h"

namespace sonde {

/// Scores any list of a bank's drawn worlds as a posterior, whatever the kind of answer.
class WorldGrader {
 public:
  using Worlds = std::span<const std::uint32_t>;

  /// `all` holds every world's answer, and with `arena` must outlive this.
  /// Answers are counted if the query's spread is `few`, and otherwise have a density.
  WorldGrader(const Query& query, const AnswerSample& all, Arena& arena);

  [[nodiscard]] bool counted() const { return coded_.has_value(); }

  /// The thesis's g, if just these worlds were left. There is at least one.
  [[nodiscard]] double grade(Worlds worlds, Arena& arena) const;

  /// The mutual information among these worlds between the answer and a reading that each has.
  [[nodiscard]] double information(Worlds worlds, Points readings, Arena& arena) const;

  /// The same for an answer that is not counted, and a reading that is a code for each world of the
  /// bank.
  [[nodiscard]] double information(Worlds worlds, std::span<const std::uint32_t> codes,
                                   Arena& arena) const;

 private:
  AnswerSample all_;
  std::optional<CodedAnswers> coded_;
  std::optional<Grader> by_count_;
  std::unique_ptr<SampleGrader> by_density_;
};

/// Some worlds as points, with a coordinate for each column.
[[nodiscard]] Points points_of(std::span<const Column> columns, WorldGrader::Worlds worlds,
                               Arena& arena);

}  // namespace sonde
