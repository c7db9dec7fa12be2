#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/scenarios/fire_roads/road_network.h"

namespace sonde {

struct RoadLink {
  std::uint32_t junction;
  std::uint32_t road;
};

/// The roads that leave each junction.
using RoadLinks = std::vector<std::vector<RoadLink>>;

[[nodiscard]] inline RoadLinks links_of(const RoadNetwork& network) {
  RoadLinks links(network.junctions);
  for (std::uint32_t road = 0; road < network.roads.size(); ++road) {
    const auto from = static_cast<std::uint32_t>(network.roads[road].from);
    const auto to = static_cast<std::uint32_t>(network.roads[road].to);
    links[from].push_back({to, road});
    links[to].push_back({from, road});
  }
  return links;
}

/// Finds where open roads lead, in many worlds at once. `Worlds` is a Word or Lanes: a flag a
/// world. The work is in proportion to the junctions reached.
template <class Worlds>
class Flood {
 public:
  Flood(const RoadLinks& links, Arena& arena)
      : links_(links),
        reached_(arena.take<Worlds>(links.size())),
        marks_(arena.filled(links.size(), Mark::dry)),
        wet_(arena.take<std::uint32_t>(links.size())),
        queue_(arena.take<std::uint32_t>(links.size())) {}

  void pour(std::uint32_t junction, const Worlds& worlds) {
    Mark& mark = marks_[junction];
    if (mark == Mark::dry) {
      reached_[junction] = worlds;
      wet_[wet_count_++] = junction;
    } else {
      reached_[junction] |= worlds;
    }
    if (mark != Mark::queued) {
      mark = Mark::queued;
      queue_[wrap(head_ + queued_++)] = junction;
    }
  }

  /// Spreads all that was poured. `open(road)` gives the worlds in which a road is open.
  template <class Open>
  void spread(Open&& open) {
    while (queued_ > 0) {
      const std::uint32_t junction = queue_[head_];
      head_ = wrap(head_ + 1);
      --queued_;
      marks_[junction] = Mark::wet;
      for (const RoadLink& link : links_[junction]) {
        const Worlds gained = reached_[junction] & open(link.road) & ~reached(link.junction);
        if (gained) {
          pour(link.junction, gained);
        }
      }
    }
  }

  [[nodiscard]] Worlds reached(std::size_t junction) const {
    return marks_[junction] == Mark::dry ? Worlds{} : reached_[junction];
  }

  /// The junctions reached in any world.
  [[nodiscard]] std::span<const std::uint32_t> wet() const { return wet_.first(wet_count_); }

  void drain() {
    for (const std::uint32_t junction : wet()) {
      marks_[junction] = Mark::dry;
    }
    wet_count_ = 0;
  }

 private:
  enum class Mark : std::uint8_t { dry, wet, queued };

  [[nodiscard]] std::size_t wrap(std::size_t slot) const {
    return slot < queue_.size() ? slot : slot - queue_.size();
  }

  const RoadLinks& links_;
  std::span<Worlds> reached_;
  std::span<Mark> marks_;
  std::span<std::uint32_t> wet_;
  std::span<std::uint32_t> queue_;
  std::size_t wet_count_ = 0;
  std::size_t head_ = 0;
  std::size_t queued_ = 0;
};

}  // namespace sonde
