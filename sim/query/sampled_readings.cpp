#include "sonde/sim/query/sampled_readings.h"

#include <algorithm>
#include <cmath>

#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/estimators/sorted.h"
#include "sonde/sim/query/answers.h"
#include "sonde/sim/world/sensor.h"

namespace sonde {

std::vector<SampledReading> SampledReadings::of(std::span<const Probe> probes,
                                                std::span<const Reading> seen) {
  std::vector<SampledReading> readings;
  readings.reserve(probes.size());
  for (const Probe& probe : probes) {
    const auto repeat =
        static_cast<std::size_t>(std::ranges::count(seen, probe, &Reading::probe) +
                                 std::ranges::count(probes.first(readings.size()), probe));
    const std::uint64_t name = scramble(hash(probe) + repeat);
    const SampledReading* known = drawn_.find(name);
    readings.push_back(known != nullptr ? *known : drawn_[name] = draw(probe, repeat));
  }
  return readings;
}

SampledReading SampledReadings::draw(const Probe& probe, std::size_t repeat) {
  RandomStream random(noise_key(key_, probe, repeat));
  const std::size_t worlds = bank_.size();
  const Column truth = column_of(bank_, probe);
  if (const Bits* bits = std::get_if<Bits>(&truth)) {
    const std::span<Word> shown = lasting_.take<Word>(words_for(worlds));
    pack_bits(worlds, shown, [&](std::size_t world) {
      return with_noise(bit(*bits, world) ? 1 : 0, probe.noise, random) != 0;
    });
    return {Bits(shown)};
  }
  const std::span<float> shown = lasting_.copy(std::get<Reals>(truth).first(worlds));
  const std::size_t labels = domain_.labels(probe.attribute).size();
  for (float& value : shown) {
    value = static_cast<float>(with_noise(value, probe.noise, random, labels));
  }
  const double spread = moments_of(shown).spread;
  return {Reals(shown), spread > 0 ? spread : 1};
}

Indices nearest_worlds(std::span<const SampledReading> readings, std::span<const float> values,
                       std::span<const std::uint32_t> among, std::size_t count) {
  std::vector<float> distances(among.size());
  for (std::size_t axis = 0; axis < readings.size(); ++axis) {
    const Reals shown = std::get<Reals>(readings[axis].shown);
    const auto spread = static_cast<float>(readings[axis].spread);
    for (std::size_t i = 0; i < among.size(); ++i) {
      distances[i] = std::max(distances[i], std::abs(shown[among[i]] - values[axis]) / spread);
    }
  }
  std::vector<float> sorted = distances;
  sort_numbers(sorted);
  Indices nearest;
  for (std::size_t i = 0; i < among.size(); ++i) {
    if (distances[i] <= sorted[count - 1]) {
      nearest.push_back(among[i]);
    }
  }
  return nearest;
}

}  // namespace sonde
