#include "sonde/models/acygp/belief/learning/particle.h"

#include <ranges>

namespace sonde {

void Lineage::trace(const Particle& particle) {
  order_.clear();
  for (AttributeSet placed = 0, before = 1; placed != before;) {
    before = placed;
    for (std::size_t child = 0; child < particle.size(); ++child) {
      if (!has_member(placed, child) && is_subset(particle[child].parents, placed)) {
        placed |= set_of(child);
        order_.push_back(child);
      }
    }
  }
  descendants_.assign(particle.size(), 0);
  for (const std::size_t child : std::views::reverse(order_)) {
    for (const std::size_t parent : Members{particle[child].parents}) {
      descendants_[parent] |= set_of(child) | descendants_[child];
    }
  }
}

}  // namespace sonde
