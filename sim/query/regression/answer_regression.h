#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sonde/sim/query/coarsen.h"
#include "sonde/sim/query/grader.h"
#include "sonde/sim/query/regression/class_model.h"
#include "sonde/sim/query/regression/tuple_information.h"

namespace sonde {

/// Scores readings by what a regression on them says of one answer.
///
/// The normal score of a number is linear in the readings, with a normal residual; for information,
/// so are those of a tuple. Any other answer is sorted into classes for a ClassModel. A number that
/// uses a parameter tries both ways, and takes the one that tells more.
class AnswerRegression {
 public:
  /// `answers` are those of the regressors' worlds. It keeps what it needs in `arena`.
  AnswerRegression(const Query& query, Answers answers, Regressors& regressors, Arena& arena);

  /// As a Forecaster's.
  [[nodiscard]] std::span<Outcome> outcomes(std::span<const Reading> seen,
                                            std::span<const Probe> planned, Arena& arena) const;

 private:
  void sort_into_classes(Answers answers, Arena& arena);

  [[nodiscard]] Explained explain_number(std::span<const Reading> seen,
                                         std::span<const Probe> planned) const;
  [[nodiscard]] std::span<Outcome> number_outcomes(const Explained& score, Arena& arena) const;
  [[nodiscard]] std::span<Outcome> class_outcomes(const ClassModel& model,
                                                  std::span<const Reading> seen,
                                                  Arena& arena) const;

  /// The thesis's g, given a chance for each of `before_`.
  [[nodiscard]] double grade(const Eigen::ArrayXf& chances, Arena& arena) const;

  Regressors& regressors_;
  std::size_t worlds_;
  Coarse coarse_;
  CodedAnswers coded_;
  Grader grader_;
  std::span<const Share> before_;
  Eigen::ArrayXf chances_before_;

  std::optional<ScoredColumn> number_;
  Eigen::ArrayXf edges_;  ///< The normal scores between the answers of `before_`.

  std::optional<TupleInformation> tuple_;

  std::optional<WorldClasses> classes_;
  std::vector<std::uint32_t> class_of_answer_;
};

}  // namespace sonde
