#include <gmock/gmock.h>

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/scenarios/fire_roads/functions.h"

namespace sonde {
namespace {

constexpr int far = 1'000'000;

/// A random network, with loops and parallel roads, and random worlds on it.
struct RandomRoads {
  explicit RandomRoads(std::uint64_t seed)
      : random(Key{.low = seed}),
        network{.junctions = 2 + random.below(seed % 4 == 0 ? 90 : 12)},
        roads(1 + random.below(2 * network.junctions)),
        bank(1 + random.below(700), {ValueType::binary}, roads) {
    const double chance = random.uniform();
    for (std::uint32_t road = 0; road < roads; ++road) {
      network.roads.push_back({junction(), junction()});
      ids.add(std::to_string(road));
      pack_bits(bank.size(), bank.writable_bits(blocked, Site{road}),
                [&](std::size_t /*world*/) { return random.uniform() < chance; });
    }
    network.exits = {junction(), junction()};
  }

  Place junction() { return static_cast<Place>(random.below(network.junctions)); }

  [[nodiscard]] std::vector<bool> open_in(std::size_t world) const {
    std::vector<bool> open(roads);
    for (std::uint32_t road = 0; road < roads; ++road) {
      open[road] = !bit(bank.bits(blocked, Site{road}), world);
    }
    return open;
  }

  /// By relaxing every road until nothing changes.
  [[nodiscard]] std::vector<int> hops(const std::vector<Place>& sources,
                                      const std::vector<bool>& open) const {
    std::vector<int> hops(network.junctions, far);
    for (const Place source : sources) {
      hops[index(source)] = 0;
    }
    for (bool changed = true; std::exchange(changed, false);) {
      for (std::size_t road = 0; road < roads; ++road) {
        int& from = hops[index(network.roads[road].from)];
        int& to = hops[index(network.roads[road].to)];
        if (open[road] && std::abs(from - to) > 1) {
          (from > to ? from : to) = std::min(from, to) + 1;
          changed = true;
        }
      }
    }
    return hops;
  }

  [[nodiscard]] std::size_t best_road(Place base, std::vector<bool> open) const {
    const std::vector<int> from_base = hops({base}, open);
    std::tuple best{-1L, 0, roads};
    for (std::size_t road = 0; road < roads; ++road) {
      const auto [from, to] = network.roads[road];
      const int away = std::min(from_base[index(from)], from_base[index(to)]);
      if (!open[road] && away < far) {
        open[road] = true;
        best = std::max(best, {std::ranges::count_if(hops(network.exits, open),
                                                     [](int count) { return count < far; }),
                               -away, road});
        open[road] = false;
      }
    }
    return std::get<2>(best);
  }

  RandomStream random;
  RoadNetwork network;
  std::size_t roads;
  StoredBank bank;
  Names ids{"road"};
};

TEST(EscapeConfirmed, AgreesWithASearchOfEachWorld) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    RandomRoads map(seed);
    std::vector<Site> known;
    std::vector<Site> visited;
    std::vector<Site> unread;
    for (std::uint32_t road = 0; road < map.roads; ++road) {
      const double draw = map.random.uniform();
      (draw < 0.3 ? known : draw < 0.8 ? visited : unread).push_back(Site{road});
    }
    const Place from = map.junction();
    Arena arena;
    const auto escaped = std::get<Bits>(
        escape_confirmed(map.network, from, known)->evaluate(map.bank, visited, arena).front());
    for (std::size_t world = 0; world < map.bank.size(); ++world) {
      std::vector<bool> open = map.open_in(world);
      for (const Site site : unread) {
        open[index(site)] = false;
      }
      ASSERT_EQ(bit(escaped, world), map.hops(map.network.exits, open)[index(from)] < far)
          << "seed " << seed << ", world " << world;
    }
  }
}

TEST(BestRoadToClear, AgreesWithClearingEachRoadInTurn) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    RandomRoads map(seed);
    const Place base = map.junction();
    const auto function = best_road_to_clear(map.network, base, map.ids);
    EXPECT_EQ(function->type().labels[map.roads], "none");
    Arena arena;
    const auto labels = std::get<Labels>(function->evaluate(map.bank, {}, arena).front());
    for (std::size_t world = 0; world < map.bank.size(); world += 3) {
      ASSERT_EQ(labels[world], map.best_road(base, map.open_in(world)))
          << "seed " << seed << ", world " << world;
    }
  }
}

}  // namespace
}  // namespace sonde
