#pragma once

#include "sonde/scenarios/common/obstacles.h"
#include "sonde/scenarios/common/obstacles/edge_tree.h"

namespace sonde::plane {

/// An upper bound on the chance that a leg, which has some error, meets or crosses to the far side
/// of an edge, or comes within `clearance` of one.
///
/// It fences a convex corridor around the mean's path. The nearest edge gets a straight fence that
/// parts it from the path, whatever lies behind that fence is dropped, and so on outwards. A leg
/// whose two ends are in the corridor is in it throughout, so the risk is at most the chance that
/// an end passes a fence, plus that of an error so large as to reach the edges never looked at.
[[nodiscard]] double corridor_risk(const EdgeTree& tree, const Leg& leg, double clearance);

}  // namespace sonde::plane
