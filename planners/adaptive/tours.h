#pragma once

#include <cstdint>
#include <span>

#include "sonde/core/hash_map.h"
#include "sonde/planners/adaptive/move_graph.h"

namespace sonde {

/// How many moves it takes to read a set of probes, from every place.
class Tours {
 public:
  explicit Tours(const MoveGraph& graph) : graph_(graph) {}

  /// Exact for a few probes. More are taken nearly in the order given. `probes` is not empty.
  [[nodiscard]] MoveGraph::Hops hops(std::span<const std::uint32_t> probes);

 private:
  const MoveGraph& graph_;
  HashMap<MoveGraph::Hops> known_;
  Arena rows_;
  Arena scratch_;
};

}  // namespace sonde
