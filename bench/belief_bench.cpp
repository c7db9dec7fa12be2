// What it costs a belief that learns to take a visit's readings and then draw 1,024 whole worlds.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <string>
#include <vector>

#include "sonde/campaign/study_toml.h"
#include "sonde/core/cpu_clock.h"
#include "sonde/models/acygp/belief/acygp.h"
#include "sonde/sim/world/sensor.h"

namespace sonde::bench {
namespace {

constexpr std::uint32_t sites = 112;
constexpr std::uint32_t visits = 15;

std::shared_ptr<const Belief> prior_of(const char* type, std::uint32_t attributes) {
  auto domain = std::make_shared<Domain>();
  RandomStream random(Key{});
  for (std::size_t site = 0; site < sites; ++site) {
    domain->sites.add(std::to_string(site));
    domain->positions.push_back({random.uniform(), random.uniform()});
  }
  std::string settings;
  for (std::uint32_t attribute = 0; attribute < attributes; ++attribute) {
    settings += fmt::format("[[attribute]]\nname = 'a{}'\ntype = '{}'\n", attribute, type);
  }
  const ModelKind model = acygp_model();
  return model.make(Options(model.options, parse_toml(settings, "model")), domain);
}

/// An iteration is a mission in a world from the prior. The counters are for one visit.
void learning(benchmark::State& state, const char* type, std::uint32_t attributes, Noise noise) {
  const std::shared_ptr<const Belief> prior = prior_of(type, attributes);
  std::uint32_t mission = 0;
  double updating = 0;
  double drawing = 0;
  for ([[maybe_unused]] auto each : state) {
    const Key key = Key{}.child(mission++);
    const auto truth = prior->draw(1, key);
    RandomStream random(key);
    std::shared_ptr<const Belief> belief = prior;
    for (std::uint32_t visit = 0; visit < visits; ++visit) {
      std::vector<Reading> readings;
      for (std::uint32_t attribute = 0; attribute < attributes; ++attribute) {
        const Probe probe{Attribute{attribute}, Site{(mission + visit) % sites}, noise};
        readings.push_back({probe, with_noise(truth->value(probe, 0), noise, random)});
      }
      const double start = thread_cpu_seconds();
      belief = belief->given(readings);
      const double updated = thread_cpu_seconds();
      benchmark::DoNotOptimize(belief->draw(1024, key)->value(readings[0].probe, 0));
      updating += updated - start;
      drawing += thread_cpu_seconds() - updated;
    }
  }
  state.counters["update_ms"] = 1000 * updating / (mission * visits);
  state.counters["draw_ms"] = 1000 * drawing / (mission * visits);
}

#define LEARNING(name, ...) \
  BENCHMARK_CAPTURE(learning, name, __VA_ARGS__)->Iterations(20)->Unit(benchmark::kMillisecond)

LEARNING(five_binaries, "binary", 5, {});
LEARNING(five_flipped_binaries, "binary", 5, {.flip = 0.25});
LEARNING(one_normal, "normal", 1, {});
LEARNING(three_noisy_normals, "normal", 3, {.sd = 0.2});
LEARNING(one_fraction, "fraction", 1, {});
LEARNING(one_noisy_fraction, "fraction", 1, {.sd = 0.05});

}  // namespace
}  // namespace sonde::bench
