#include "sonde/planners/adaptive/tours.h"

#include <algorithm>

namespace sonde {

MoveGraph::Hops Tours::hops(std::span<const std::uint32_t> probes) {
  constexpr std::size_t most_exact = 4;
  std::uint64_t key = 0;
  for (const std::uint32_t probe : probes) {
    key += scramble(probe);
  }
  if (const MoveGraph::Hops* known = known_.find(key)) {
    return *known;
  }
  const Arena::Scope scope(scratch_);
  const std::span<std::uint8_t> hops = rows_.filled(graph_.places(), MoveGraph::far);
  const std::span<std::uint32_t> rest = scratch_.take<std::uint32_t>(probes.size());
  for (const std::uint32_t first : probes.first(probes.size() <= most_exact ? probes.size() : 2)) {
    const auto end = std::ranges::remove_copy(probes, rest.begin(), first).out;
    const MoveGraph::Hops then =
        probes.size() > 1 ? this->hops({rest.begin(), end}) : MoveGraph::Hops();
    for (const auto& [from, to] : graph_.readers(first)) {
      const int total = 1 + (then.empty() ? 0 : then[index(to)]);
      hops[index(from)] = static_cast<std::uint8_t>(std::min<int>(hops[index(from)], total));
    }
  }
  graph_.spread_back(hops, scratch_);
  return known_[key] = hops;
}

}  // namespace sonde
