// What it costs to fit an AcyGP to a table and fill its empty cells.

#include <benchmark/benchmark.h>

#include <cmath>

#include "acygp_tables.h"

namespace sonde::bench {
namespace {

/// The arguments are attributes, rows, and the percentage of cells that are empty.
void fit_and_fill(benchmark::State& state) {
  std::uint64_t seed = 0;
  double empty = 0;
  double covered = 0;
  double families = 0;
  for ([[maybe_unused]] auto each : state) {
    state.PauseTiming();
    const auto [spec, table, truth, graph] = simulated_table(
        state.range(0), state.range(1), static_cast<double>(state.range(2)) / 100, ++seed);
    state.ResumeTiming();
    const Fit fit = fit_acygp(spec, table);
    const Prediction filled = predict(spec, fit.laws, table);
    const auto within = (filled.means - truth).array().abs() < 1.645 * filled.sds.array();
    empty += static_cast<double>(table.values.array().isNaN().count());
    covered += static_cast<double>(within.count());
    families += static_cast<double>(fit.families_fitted);
  }
  state.counters["families"] = {families, benchmark::Counter::kAvgIterations};
  if (empty > 0) {
    state.counters["covered_by_90%"] = covered / empty;
  }
}

BENCHMARK(fit_and_fill)
    ->Unit(benchmark::kMillisecond)
    ->Iterations(200)
    ->Args({1, 20, 25})
    ->Args({1, 200, 25})
    ->Args({3, 20, 25})
    ->Args({3, 60, 25});
BENCHMARK(fit_and_fill)
    ->Unit(benchmark::kMillisecond)
    ->Iterations(3)
    ->Args({7, 360, 20})
    ->Args({12, 200, 0})
    ->Args({1, 50'000, 10});
BENCHMARK(fit_and_fill)->Unit(benchmark::kMillisecond)->Iterations(1)->Args({3, 50'000, 10});

}  // namespace
}  // namespace sonde::bench
