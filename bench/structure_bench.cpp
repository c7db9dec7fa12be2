// What each kind of search costs, all told, for twelve attributes at 200 sites.

#include <benchmark/benchmark.h>

#include <string>

#include "acygp_tables.h"

namespace sonde::bench {
namespace {

void structure(benchmark::State& state, SearchMethod method,
               EvaluationRule rule = EvaluationRule::wide) {
  const SimulatedTable drawn = simulated_table(12, 200, 0, 1);
  for ([[maybe_unused]] auto pass : state) {
    const Fit fit = fit_acygp(drawn.spec, drawn.table, {.search = method, .rule = rule});
    state.counters["fits"] = static_cast<double>(fit.families_fitted);
    state.SetLabel("score " + std::to_string(fit.structures[0].score));
  }
}

void once(benchmark::internal::Benchmark* run) {
  run->Iterations(1)->Unit(benchmark::kSecond)->MeasureProcessCPUTime();
}

BENCHMARK_CAPTURE(structure, automatic, SearchMethod::automatic)->Apply(once);
BENCHMARK_CAPTURE(structure, wide, SearchMethod::bounding_conflicts)->Apply(once);
BENCHMARK_CAPTURE(structure, active, SearchMethod::bounding_conflicts, EvaluationRule::active)
    ->Apply(once);
BENCHMARK_CAPTURE(structure, a_star, SearchMethod::a_star)->Apply(once);
BENCHMARK_CAPTURE(structure, tabu, SearchMethod::tabu)->Apply(once);

}  // namespace
}  // namespace sonde::bench
