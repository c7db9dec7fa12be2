#pragma once

// Rules that fitting adds to a modeller's. None overrides a required edge.

#include <optional>

#include "sonde/models/acygp/observations.h"
#include "sonde/models/acygp/spec.h"
#include "sonde/models/acygp/structure/graph.h"

namespace sonde {

/// Forbids the edges that the table could support only by chance: those of an attribute that never
/// varies or has under 6 readings, and more parents than a sixth of the rows with readings.
[[nodiscard]] ModelSpec without_unsupported_edges(ModelSpec spec, const Observations& table);

/// Forbids each edge to an attribute with over twice the readings of its parent, if there is one.
[[nodiscard]] std::optional<ModelSpec> with_sparse_attributes_last(ModelSpec spec,
                                                                   const Observations& table);

/// Requires the edges of `graph`, which the rules must allow, and forbids the rest.
[[nodiscard]] ModelSpec with_graph(ModelSpec spec, const Graph& graph);

}  // namespace sonde
