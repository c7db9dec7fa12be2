// What each planner scores, and for how much CPU. An iteration is one mission.

#include <string>

#include "problems.h"
#include "sonde/analysis/estimate.h"

namespace sonde::bench {
namespace {

void mission(benchmark::State& state, const std::string& problem, const std::string& kind) {
  const std::optional<Study> study = load_problem(state, problem, "kind = '" + kind + "'");
  if (!study) {
    return;
  }
  const Case& only = study->cases.front();
  RunningMean scores;
  double cpu_seconds = 0;
  double moves = 0;
  std::uint64_t number = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    const Trial trial =
        only.simulator.run(only.planners.front().make, {.seed = study->seed, .trial = number++});
    scores.add(trial.score.value_or(Estimate::unknown));
    cpu_seconds += trial.cpu_seconds;
    moves += static_cast<double>(trial.moves.size());
  }
  state.counters["score"] = scores.estimate().mean;
  state.counters["se"] = scores.estimate().se;
  state.counters["cpu_s/move"] = cpu_seconds / moves;
}

const bool registered = [] {
  for (const auto& [problem, missions] : {std::pair{"escape", 4000},
                                          {"response", 1000},
                                          {"escape-acygp", 4000},
                                          {"response-acygp", 1000},
                                          {"large-map", 1000},
                                          {"bolinas", 400}}) {
    for (const std::string kind : {"adaptive", "qdas", "info-max", "greedy", "random"}) {
      benchmark::RegisterBenchmark(("mission/" + (problem + ("/" + kind))).c_str(), mission,
                                   problem, kind)
          ->Iterations(missions)
          ->Unit(benchmark::kMillisecond);
    }
  }
  return true;
}();

}  // namespace
}  // namespace sonde::bench
