#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "sonde/models/acygp/structure/constraints.h"
#include "sonde/models/acygp/structure/parent_bounds.h"

namespace sonde {

/// One step in ordering the attributes: the next one takes its parents from those before it.
struct Placement {
  std::size_t child = 0;
  AttributeSet before = 0;
  ParentChoice choice;
};

/// Gives a child's best parents among some attributes. More attributes never give a lower score.
using ParentChooser = std::function<ParentChoice(std::size_t child, AttributeSet available)>;

/// The order of the modelled attributes whose choices have the highest sum, or nothing if every
/// order has an impossible one. This is A* over sets of placed attributes (thesis section 6.5.2).
[[nodiscard]] std::optional<std::vector<Placement>> best_order(const Constraints& constraints,
                                                               const ParentChooser& choose);

}  // namespace sonde
