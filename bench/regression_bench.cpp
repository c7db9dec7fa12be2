// What it costs to forecast a route of 20 readings by regression, and how near that comes to
// nested simulation.

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "sonde/campaign/study_toml.h"
#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/query/forecaster.h"
#include "sonde/sim/query/make_query.h"
#include "sonde/sim/query/route_score.h"
#include "support/normal_mixture.h"

namespace sonde::bench {
namespace {

constexpr std::size_t sites = 41;  // A prime, so that a route of any stride repeats no site.

struct RouteCase {
  std::string name;
  std::string query;
  std::vector<testing::NormalPair> laws{{}};
  double noise = 0.5;
  testing::Scale scale = testing::Scale::normal;
  std::size_t sensors = 1;

  [[nodiscard]] std::vector<Probe> route(std::size_t first, std::size_t stride) const {
    std::vector<Probe> probes;
    for (std::size_t at = 0; at < 20; ++at) {
      probes.push_back({static_cast<Attribute>(at % sensors),
                        static_cast<Site>((first + at / sensors * stride) % sites),
                        {.sd = noise}});
    }
    return probes;
  }
};

void regression_route(benchmark::State& state, const RouteCase& asked) {
  const auto prior = testing::normal_mixture(sites, asked.laws, asked.scale);
  const Query query =
      make_query(Options(query_options(), parse_toml(asked.query, "query")), {}, *prior);
  const auto forecaster = make_forecaster({.belief = prior, .query = query});
  Arena arena;
  for (std::size_t first = 0; first < sites; ++first) {
    (void)forecaster->mean({}, asked.route(first, 1), arena);  // Draws the worlds.
  }
  RandomStream random(Key{});
  for ([[maybe_unused]] const auto iteration : state) {
    const Arena::Scope scope(arena);
    benchmark::DoNotOptimize(
        forecaster->mean({}, asked.route(random.below(sites), 1 + random.below(sites - 1)), arena));
  }

  std::vector<double> forecasts;
  for (std::uint64_t bank = 0; bank < 12; ++bank) {
    forecasts.push_back(make_forecaster({.belief = prior, .query = query, .key = {.low = bank}})
                            ->mean({}, asked.route(0, 1), arena));
  }
  const RouteScore simulated = score_route(*prior, query, asked.route(0, 1), Key{});
  state.counters = {{"forecast", moments_of(forecasts).mean},
                    {"forecast_sd", moments_of(forecasts).spread},
                    {"simulated", simulated.objective},
                    {"simulated_se", simulated.se}};
}

const bool registered = [] {
  for (const RouteCase& asked : std::vector<RouteCase>{
           {"mean", "of = 'mean(t)'"},
           {"threshold", "of = 'mean(t) < 0.2'\nobjective = 'probability'\ntop = 1"},
           {"count", "of = 'count(t > 0.5)'"},
           {"max", "of = 'max(t)'"},
           {"argmax", "of = 'argmax(t)'"},
           {"pair", "of = '(mean(t), max(t))'"},
           {"field", "of = 't'"},
           {"lognormal", "of = 'mean(t)'", {{}}, 0, testing::Scale::lognormal},
           {"length", "of = 'length(t)'", {{.length = 1.5}, {.length = 3}}, 0.2},
           {"edge", "of = 'edge(t, u)'", {{}, {.weight = 0.5}}, 0.2, testing::Scale::normal, 2}}) {
    benchmark::RegisterBenchmark(("regression_route/" + asked.name).c_str(), regression_route,
                                 asked)
        ->Iterations(2000)
        ->Unit(benchmark::kMicrosecond);
  }
  return true;
}();

}  // namespace
}  // namespace sonde::bench
