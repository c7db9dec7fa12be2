#include <benchmark/benchmark.h>

#include <cmath>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/scenarios/common/obstacles.h"

namespace sonde {
namespace {

/// Ragged shoals on 1125 by 661 cells of 5 m.
Raster shoals() {
  Raster seabed{.step = {5, 5}, .columns = 1125};
  RandomStream random(Key{1});
  for (int row = 0; row < 661; ++row) {
    for (int column = 0; column < 1125; ++column) {
      const double swell = std::sin(column / 40.0 + std::sin(row / 23.0)) * std::sin(row / 50.0);
      seabed.values.push_back(static_cast<float>(-20 + 7 * swell + 0.1 * random.normal()));
    }
  }
  return seabed;
}

/// Legs of 50 m whose risk is within these limits.
std::vector<Leg> legs_among(const Obstacles& obstacles, double least_risk, double most_risk) {
  RandomStream random(Key{2});
  std::vector<Leg> legs;
  while (legs.size() < 1024) {
    const Point from{5625 * random.uniform(), 3305 * random.uniform()};
    const double heading = 100 * random.uniform();
    const Leg leg{from, {from.x + 50 * std::cos(heading), from.y + 50 * std::sin(heading)}, 10, 11};
    if (const double risk = obstacles.risk(leg); risk >= least_risk && risk <= most_risk) {
      legs.push_back(leg);
    }
  }
  return legs;
}

void build_obstacles(benchmark::State& state) {
  const Raster seabed = shoals();
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(Obstacles(seabed, -15));
  }
}
BENCHMARK(build_obstacles)->Unit(benchmark::kMillisecond);

void leg_risk(benchmark::State& state, double least_risk, double most_risk) {
  const Obstacles obstacles(shoals(), -15);
  const std::vector<Leg> legs = legs_among(obstacles, least_risk, most_risk);
  std::size_t next = 0;
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(obstacles.risk(legs[next++ % legs.size()]));
  }
}
BENCHMARK_CAPTURE(leg_risk, far_from_ground, 0, 1e-14);
BENCHMARK_CAPTURE(leg_risk, near_ground, 1e-6, 0.1);

void path_hits(benchmark::State& state) {
  const Obstacles obstacles(shoals(), -15);
  const std::vector<Leg> legs = legs_among(obstacles, 1e-6, 0.1);
  std::size_t next = 0;
  for ([[maybe_unused]] auto _ : state) {
    const Leg& leg = legs[next++ % legs.size()];
    benchmark::DoNotOptimize(obstacles.hit(leg.from, leg.to));
  }
}
BENCHMARK(path_hits);

}  // namespace
}  // namespace sonde
