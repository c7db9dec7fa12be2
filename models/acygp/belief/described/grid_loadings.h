#pragma once

#include <optional>

#include "sonde/models/acygp/belief/described/loadings.h"
#include "sonde/models/acygp/law.h"

namespace sonde {

/// The loadings of an attribute's process, to the tolerance of factorise(), from those along each
/// axis of a grid. The rows of `inputs` may be in any order. They may leave half of the grid empty,
/// or most of it if they are many. Nothing unless they lie on a grid and the kernel is a product
/// over the inputs, as `rbf` is. Throws std::length_error if the field is too rough.
[[nodiscard]] std::optional<Loadings> grid_loadings(const AttributeLaw& law,
                                                    const Eigen::MatrixXd& inputs,
                                                    double tolerance);

}  // namespace sonde
