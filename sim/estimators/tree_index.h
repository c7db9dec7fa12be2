#pragma once

#include <memory>

#include "sonde/sim/estimators/point_index.h"

namespace sonde {

/// What make_point_index() gives in more than one dimension.
[[nodiscard]] std::unique_ptr<PointIndex> make_tree_index(Points points);

}  // namespace sonde
