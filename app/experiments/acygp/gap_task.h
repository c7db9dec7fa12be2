#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include "sonde/models/acygp/fit.h"

namespace sonde {

/// Some cells of one attribute, which a model is not shown.
struct Gap {
  std::size_t attribute = 0;
  std::vector<Eigen::Index> rows;
};

/// A test of how well a model fills gaps in a table (thesis section 5.11).
struct GapTask {
  enum class Error {
    mean_absolute,
    standardised_squared,  ///< The mean squared error over the variance of the hidden values.
  };

  ModelSpec spec;
  Eigen::MatrixXd inputs;
  Eigen::MatrixXd truth;  ///< A column an attribute. NaN was never measured.
  std::vector<Gap> gaps;
  Error error = Error::standardised_squared;
  bool logarithms = false;  ///< Whether the model sees the logarithms of the values.
  /// Attributes that are fitted alone first. Filled with those predictions, they are then known.
  AttributeSet settled_first = 0;
  std::string unit;  ///< Of the hidden values, if the data names one.
};

/// What a model made of a task.
struct GapAttempt {
  /// In the units of the truth, with a 95% interval for what would be measured.
  struct Filled {
    Eigen::MatrixXd middle;
    Eigen::MatrixXd low;
    Eigen::MatrixXd high;
  };

  ScoredGraph structure;
  std::size_t families_fitted = 0;
  double training_cpu_seconds = 0;  ///< On all threads.
  Filled filled;
  std::vector<double> errors;  ///< One a gap.

  [[nodiscard]] double mean_error() const {
    return std::reduce(errors.begin(), errors.end()) / static_cast<double>(errors.size());
  }
};

/// Hides the gaps, standardises each attribute by what remains, and trains with means fixed at 0.
[[nodiscard]] GapAttempt attempt(const GapTask& task, const FitOptions& options = {});

/// The same task for independent Gaussian processes.
[[nodiscard]] GapTask without_edges(GapTask task);

/// Such as "Cd <- Ni; Zn <- Ni, Cd".
[[nodiscard]] std::string parents_text(const ModelSpec& spec, const Graph& graph);

}  // namespace sonde
