#include "sonde/sim/estimators/groups.h"

#include <algorithm>
#include <numeric>

namespace sonde {

Indices first_indices(std::size_t count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

std::vector<Indices> group_by(std::span<const std::uint32_t> codes,
                              std::span<const std::uint32_t> some) {
  std::vector<Indices> groups;
  for (const std::uint32_t index : some) {
    groups.resize(std::max<std::size_t>(groups.size(), codes[index] + 1));
    groups[codes[index]].push_back(index);
  }
  std::erase_if(groups, [](const Indices& group) { return group.empty(); });
  return groups;
}

}  // namespace sonde
