#pragma once

#include <cstdint>

#include "sonde/app/experiments/experiment.h"

namespace sonde {

/// Mean absolute errors in the chance of a seep, at sites where it was hidden.
struct SeepErrors {
  double with_edges = 0;
  double without_edges = 0;
  double true_chances = 0;  ///< Of those that generated the field.
};

/// Thesis section 5.11.5, in one generated field.
[[nodiscard]] SeepErrors predict_hidden_seeps(std::uint64_t field);

[[nodiscard]] Experiment seep_prediction_experiment();

}  // namespace sonde
