// Query expressions on a stored bank. The arguments are sites and worlds; 20 sites are visited.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/sim/query/expression/compile.h"

namespace sonde::bench {
namespace {

void expression(benchmark::State& state, const char* text) {
  const auto sites = static_cast<std::uint32_t>(state.range(0));
  const auto worlds = static_cast<std::size_t>(state.range(1));
  Domain domain;
  const Attribute seep = domain.add_attribute("seep", {.type = ValueType::binary});
  const Attribute t = domain.add_attribute("t", {.type = ValueType::real});
  StoredBank bank(worlds, {ValueType::binary, ValueType::real}, sites);
  RandomStream random{Key{}};
  std::vector<double> depths;
  for (std::uint32_t site = 0; site < sites; ++site) {
    domain.sites.add(std::to_string(site));
    depths.push_back(400 + 600 * random.uniform());
    std::ranges::generate(bank.writable_bits(seep, Site{site}), std::ref(random));
    random.fill_normal(bank.writable_reals(t, Site{site}));
  }
  domain.columns = {{"depth", depths}};
  std::vector<Site> visited;
  while (visited.size() < 20) {
    add_site(visited, static_cast<Site>(random.below(sites)));
  }

  const auto function = compile_expression(text, {domain});
  Arena arena;
  for ([[maybe_unused]] const auto iteration : state) {
    const Arena::Scope scope(arena);
    benchmark::DoNotOptimize(function->evaluate(bank, visited, arena).data());
    benchmark::ClobberMemory();
  }
}

void on_100_sites(benchmark::internal::Benchmark* benchmark) {
  benchmark->Args({100, 4096})->Unit(benchmark::kMicrosecond);
}

void on_few_and_many_sites(benchmark::internal::Benchmark* benchmark) {
  benchmark->Args({100, 1024})->Args({10'000, 1024})->Unit(benchmark::kMicrosecond);
}

BENCHMARK_CAPTURE(expression, count_deep, "count(seep and depth > 500)")
    ->Apply(on_100_sites)
    ->Args({100, 1})
    ->Args({100, 1'000'000});
BENCHMARK_CAPTURE(expression, max, "max(t)")->Apply(on_100_sites)->Args({100, 1'000'000});
BENCHMARK_CAPTURE(expression, mean, "mean(t)")->Apply(on_100_sites)->Args({100, 1'000'000});
BENCHMARK_CAPTURE(expression, argmax, "argmax(t)")->Apply(on_100_sites);
BENCHMARK_CAPTURE(expression, above_mean, "count(t > mean(t))")->Apply(on_100_sites);
BENCHMARK_CAPTURE(expression, masked_mean, "mean(t where seep)")->Apply(on_100_sites);
BENCHMARK_CAPTURE(expression, arithmetic, "sum(floor(t^2 / depth))")->Apply(on_100_sites);
BENCHMARK_CAPTURE(expression, quantile, "quantile(t, 0.9)")->Apply(on_100_sites);
BENCHMARK_CAPTURE(expression, sum_visited, "sum(t where visited)")->Apply(on_few_and_many_sites);
BENCHMARK_CAPTURE(expression, any_visited, "any(visited and seep)")->Apply(on_few_and_many_sites);
BENCHMARK_CAPTURE(expression, one_site, "t[7] > 0")->Apply(on_100_sites)->Args({100, 1});

}  // namespace
}  // namespace sonde::bench
