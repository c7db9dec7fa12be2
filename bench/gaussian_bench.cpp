// What it costs to score a route of 20 readings on a Gaussian belief, and to draw its worlds.

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "sonde/campaign/study_toml.h"
#include "sonde/models/acygp/belief/acygp.h"
#include "sonde/sim/query/forecaster.h"
#include "sonde/sim/query/make_query.h"

namespace sonde::bench {
namespace {

constexpr Attribute temperature{0};
constexpr Attribute seep{1};

/// Sites scattered over a square that is five lengths wide.
std::shared_ptr<const Belief> prior_of(std::size_t sites) {
  auto domain = std::make_shared<Domain>();
  domain->add_attribute("t", {.type = ValueType::real});
  domain->add_attribute("seep", {.type = ValueType::binary});
  RandomStream random(Key{});
  for (std::size_t site = 0; site < sites; ++site) {
    domain->sites.add(std::to_string(site));
    domain->positions.push_back({10 * random.uniform(), 10 * random.uniform()});
  }
  const ModelKind model = acygp_model();
  const Value settings = parse_toml(R"(attribute = [{name = "t", mean = 15, sd = 2, length = 2},
                                                    {name = "seep", mean = 0, sd = 2, length = 3}])",
                                    "model");
  return model.make(Options(model.options, settings), domain);
}

/// The arguments are the sites, the worlds and the outcomes.
void gaussian_route(benchmark::State& state, const std::string& query) {
  const auto sites = static_cast<std::size_t>(state.range(0));
  const std::shared_ptr<const Belief> prior = prior_of(sites);
  const auto forecaster = make_forecaster(
      {.belief = prior,
       .query = make_query(Options(query_options(), parse_toml(query, "query")), {}, *prior),
       .sampling = {.worlds = static_cast<std::size_t>(state.range(1)),
                    .outcomes = static_cast<std::size_t>(state.range(2))}});
  RandomStream random(Key{});
  Arena arena;
  std::vector<Probe> probes;
  for ([[maybe_unused]] const auto iteration : state) {
    const Arena::Scope scope(arena);
    probes.clear();
    for (int reading = 0; reading < 20; ++reading) {
      const auto site = static_cast<Site>(random.below(sites));
      probes.push_back({temperature, site, {.sd = 0.5}});
      probes.push_back({seep, site, {.flip = 0.1}});
    }
    benchmark::DoNotOptimize(forecaster->mean({}, probes, arena));
  }
}

void gaussian_draw(benchmark::State& state) {
  const auto sites = static_cast<std::uint32_t>(state.range(0));
  std::vector<Reading> readings;
  for (std::uint32_t site = 0; site < 20; ++site) {
    readings.push_back({{temperature, Site{site}, {.sd = 0.5}}, 16});
  }
  const std::shared_ptr<const Belief> prior = prior_of(sites);
  for ([[maybe_unused]] const auto iteration : state) {
    const auto bank = prior->given(readings)->draw(1024, Key{});
    for (std::uint32_t site = 0; site < sites; ++site) {
      benchmark::DoNotOptimize(bank->reals(temperature, Site{site}).data());
    }
  }
}

BENCHMARK(gaussian_draw)->Arg(100)->Arg(500)->Unit(benchmark::kMicrosecond);

const bool registered = [] {
  for (const auto& [name, query] :
       {std::pair{"mean", "of = 'mean(t)'"},
        {"field", "of = 't'"},
        {"sum_visited", "of = 'sum(t where visited)'"},
        {"site_sum", "of = 'sum(max(t - 15, 0) where visited)'"},
        {"max", "of = 'max(t)'"},
        {"argmax", "of = 'argmax(t)'\nobjective = 'probability'\ntop = 1"},
        {"count", "of = 'count(t > 17)'"},
        {"threshold", "of = 'mean(t) < 15'\nobjective = 'probability'\ntop = 1"},
        {"max_where_seep", "of = 'max(t where seep)'"}}) {
    benchmark::RegisterBenchmark(("gaussian_route/" + std::string(name)).c_str(), gaussian_route,
                                 query)
        ->Args({100, 1024, 64})
        ->Args({500, 1024, 64})
        ->Args({100, 65'536, 4096})
        ->Unit(benchmark::kMicrosecond);
  }
  return true;
}();

}  // namespace
}  // namespace sonde::bench
