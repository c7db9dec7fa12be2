#include "sonde/live/likely_readings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "sonde/sim/world/sensor.h"

namespace sonde {
namespace {

/// To a hundredth of the sensor's error or finer, so that it is short to write.
double as_a_crew_writes(double value, double sd) {
  const int decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(sd))), 0, 40);
  return std::stod(fmt::format("{:.{}f}", value, decimals)) + 0.0;
}

std::vector<LikelyReadings> shown_in_worlds(const Belief& belief, std::span<const Probe> probes,
                                            Key key) {
  std::vector<LikelyReadings> worlds;
  RandomStream random(key.child(0));
  const auto add = [&](const Bank& bank, std::size_t world, double chance) {
    LikelyReadings& shown = worlds.emplace_back(LikelyReadings{.chance = chance});
    for (const Probe& probe : probes) {
      shown.values.push_back(with_noise(as_written(static_cast<float>(bank.value(probe, world))),
                                        probe.noise, random,
                                        belief.domain()->labels(probe.attribute).size()));
    }
  };
  const Enumeration* all = belief.enumeration();
  if (all != nullptr &&
      std::ranges::all_of(probes, [](const Probe& probe) { return probe.noise.exact(); })) {
    all->cell.for_each([&, mass = all->cell.mass()](std::size_t world, double weight) {
      add(*all->bank, world, weight / mass);
    });
    return worlds;
  }
  const std::unique_ptr<Bank> bank = belief.draw(all != nullptr ? 16384 : 4096, key.child(1));
  for (std::size_t world = 0; world < bank->size(); ++world) {
    add(*bank, world, 1 / static_cast<double>(bank->size()));
  }
  return worlds;
}

bool seldom_repeats(std::span<const LikelyReadings> worlds, std::size_t probe) {
  std::set<double> values;
  for (const LikelyReadings& world : worlds) {
    values.insert(world.values[probe]);
  }
  return values.size() > 64;
}

/// Worlds that agree in every reading that repeats.
struct AlikeWorlds {
  std::vector<const LikelyReadings*> worlds;
  double chance = 0;
  std::size_t bands = 0;
};

/// The likeliest first, with the bands shared out so that the widest is as narrow as can be.
std::vector<AlikeWorlds> alike_worlds(std::span<const LikelyReadings> worlds,
                                      std::span<const std::size_t> numbers, std::size_t most) {
  std::map<std::vector<double>, AlikeWorlds> by_values;
  for (const LikelyReadings& world : worlds) {
    std::vector<double> values = world.values;
    for (const std::size_t probe : numbers) {
      values[probe] = 0;
    }
    AlikeWorlds& alike = by_values[values];
    alike.worlds.push_back(&world);
    alike.chance += world.chance;
  }
  std::vector<AlikeWorlds> groups;
  groups.reserve(by_values.size());
  for (auto& [values, alike] : by_values) {
    groups.push_back(std::move(alike));
  }
  std::ranges::stable_sort(groups, std::greater{}, &AlikeWorlds::chance);
  groups.resize(std::min(groups.size(), most));
  for (AlikeWorlds& group : groups) {
    group.bands = 1;
  }
  for (std::size_t given = groups.size(); !numbers.empty() && given < most; ++given) {
    ++std::ranges::max_element(groups, {}, [](const AlikeWorlds& group) {
        return group.chance / static_cast<double>(group.bands);
      })->bands;
  }
  return groups;
}

}  // namespace

std::vector<LikelyReadings> likely_readings(const Belief& belief, std::span<const Probe> probes,
                                            std::size_t most, Key key) {
  const std::vector<LikelyReadings> worlds = shown_in_worlds(belief, probes, key);
  std::vector<std::size_t> numbers;
  for (std::size_t probe = 0; probe < probes.size(); ++probe) {
    if (seldom_repeats(worlds, probe)) {
      numbers.push_back(probe);
    }
  }
  std::vector<LikelyReadings> likely;
  for (AlikeWorlds& group : alike_worlds(worlds, numbers, most)) {
    if (!numbers.empty()) {
      std::ranges::stable_sort(group.worlds, {},
                               [&](const auto* world) { return world->values[numbers.front()]; });
    }
    const double width = group.chance / static_cast<double>(group.bands);
    double below = 0;
    std::size_t band = 0;
    for (const LikelyReadings* world : group.worlds) {
      for (below += world->chance;
           band < group.bands && below >= (static_cast<double>(band) + 0.5) * width; ++band) {
        likely.push_back({world->values, width});
      }
    }
  }
  for (LikelyReadings& one : likely) {
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
      if (const double sd = probes[probe].noise.sd; sd > 0) {
        one.values[probe] = as_a_crew_writes(one.values[probe], sd);
      }
    }
  }
  return likely;
}

}  // namespace sonde
