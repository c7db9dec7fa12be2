#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sonde/app/fit/progress_notes.h"
#include "sonde/app/fit/table_task.h"
#include "sonde/models/acygp/fit.h"

namespace sonde {

struct TableFit {
  Fit fit;                ///< With no structures if the model left nothing to learn.
  Prediction prediction;  ///< With means within the bounds of their columns.
};

/// Learns from `seen`, which is the task's observations or some of them, and predicts every cell.
[[nodiscard]] TableFit fit_table(const TableTask& task, const Observations& seen,
                                 const FitOptions& options);

/// How well one attribute's cells were predicted while hidden.
struct HeldOutError {
  std::size_t attribute = 0;
  std::size_t cells = 0;
  /// Root mean squares; for a binary attribute or a category, the share of wrong values.
  double error = 0;
  double baseline = 0;  ///< That of the mean of the cells not hidden, or of their commonest value.
  // These two are for numbers only.
  std::optional<double> absolute_error;
  std::optional<double> coverage;  ///< The share within 1.645 sd: 0.9 if the sds are honest.
};

/// Deals each attribute's cells into folds at random, hides each fold in turn, and learns anew.
[[nodiscard]] std::vector<HeldOutError> cross_validate(const TableTask& task, std::size_t folds,
                                                       const FitOptions& options,
                                                       ProgressNotes& notes);

}  // namespace sonde
