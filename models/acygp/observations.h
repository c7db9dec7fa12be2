#pragma once

#include <Eigen/Core>
#include <vector>

#include "sonde/sim/world/reading.h"

namespace sonde {

/// A table of readings, in the user's units. A row is one visit to a place; two rows may have the
/// same inputs, and then share the Gaussian processes but not the scatter.
struct Observations {
  Eigen::MatrixXd inputs;    ///< A column for each input of the model.
  Eigen::MatrixXd values;    ///< A column for each attribute. NaN is unknown.
  std::vector<Noise> noise;  ///< Of each attribute's sensor.

  [[nodiscard]] Eigen::Index rows() const { return inputs.rows(); }
};

}  // namespace sonde
