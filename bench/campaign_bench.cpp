// Whole campaigns, with scoring and the results file, on one thread and on two.

#include <sys/resource.h>

#include "problems.h"
#include "sonde/campaign/campaign.h"
#include "sonde/core/scratch_folder.h"

namespace sonde::bench {
namespace {

void campaign(benchmark::State& state, const std::string& problem, const std::string& kind,
              std::uint64_t trials) {
  std::optional<Study> study = load_problem(state, problem, "kind = '" + kind + "'");
  if (!study) {
    return;
  }
  study->trials = trials;
  const ScratchFolder folder;
  for ([[maybe_unused]] const auto iteration : state) {
    run_campaign(
        *study, folder.path() / "results.h5",
        {.threads = static_cast<std::size_t>(state.range(0)), .if_exists = IfExists::overwrite});
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["missions"] = {static_cast<double>(trials), benchmark::Counter::kIsRate};
  state.counters["peak_bytes"] = 1024 * static_cast<double>(usage.ru_maxrss);
}

void on_one_and_two_threads(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgName("threads")->Arg(1)->Arg(2)->Iterations(1)->UseRealTime();
  benchmark->Unit(benchmark::kSecond);
}

BENCHMARK_CAPTURE(campaign, escape_random, "escape", "random", 1'000'000)
    ->Apply(on_one_and_two_threads);
BENCHMARK_CAPTURE(campaign, escape_acygp_random, "escape-acygp", "random", 200'000)
    ->Apply(on_one_and_two_threads);
BENCHMARK_CAPTURE(campaign, escape_qdas, "escape", "qdas", 3000)->Apply(on_one_and_two_threads);

}  // namespace
}  // namespace sonde::bench
