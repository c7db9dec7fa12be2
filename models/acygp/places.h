#pragma once

// The geometry of a table's inputs, free of their units and origin.

#include <Eigen/Core>
#include <vector>

#include "sonde/models/acygp/spec.h"

namespace sonde {

/// Indices of rows of a table.
using RowList = std::vector<Eigen::Index>;

/// For each input, the root mean square distance from the centre within its group, or along itself
/// if `each_alone`. It is 0 for inputs that never vary.
[[nodiscard]] Eigen::VectorXd input_spreads(const ModelSpec& spec, const Eigen::MatrixXd& inputs,
                                            bool each_alone = false);

/// Centred, in spreads, and rounded, so that ties in distance fall the same way in any units.
[[nodiscard]] Eigen::MatrixXd unitless_places(const Eigen::MatrixXd& inputs,
                                              const Eigen::VectorXd& spreads);

/// The squared distance of each place from the one in `row`.
[[nodiscard]] Eigen::ArrayXd squared_distances(const Eigen::MatrixXd& places, Eigen::Index row);

/// Up to `count` distinct places, each the furthest from those before it.
[[nodiscard]] RowList far_apart(const Eigen::MatrixXd& places, Eigen::Index count);

/// Up to `count` distinct rows of `inputs` that cover them all evenly.
[[nodiscard]] Eigen::MatrixXd inducing_inputs(const ModelSpec& spec, const Eigen::MatrixXd& inputs,
                                              Eigen::Index count);

}  // namespace sonde
