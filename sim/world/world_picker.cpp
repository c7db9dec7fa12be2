#include "sonde/sim/world/world_picker.h"

#include "sonde/core/resample.h"

namespace sonde {

WorldPicker::WorldPicker(const Cell& cell) : members_(cell.count()), cumulative_(members_.size()) {
  std::size_t at = 0;
  double total = 0;
  cell.for_each([&](std::size_t world, double weight) {
    members_[at] = static_cast<std::uint32_t>(world);
    cumulative_[at++] = total += weight;
  });
}

std::vector<std::uint32_t> WorldPicker::pick(std::size_t count, Key key) const {
  RandomStream random(key);
  std::vector<std::uint32_t> picked = resample(cumulative_, count, random);
  for (std::uint32_t& world : picked) {
    world = members_[world];
  }
  return picked;
}

}  // namespace sonde
