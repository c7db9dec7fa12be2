// Does a command's work through the library, on one thread, and prints the CPU seconds that it
// took. bench/commands.py runs it in a folder that holds the files named here.

#include <fmt/core.h>
#include <tbb/global_control.h>

#include <ctime>
#include <functional>
#include <map>

#include "sonde/analysis/report/results_page.h"
#include "sonde/analysis/summary_text.h"
#include "sonde/app/built_in.h"
#include "sonde/app/fit/table_fit.h"
#include "sonde/campaign/campaign.h"
#include "sonde/live/batch.h"
#include "sonde/live/mission_log.h"
#include "sonde/planners/route.h"
#include "sonde/sim/mission/route_risk.h"
#include "sonde/store/export.h"
#include "sonde/store/merge.h"

namespace sonde {
namespace {

using Operands = std::vector<std::string>;
using Paths = std::vector<std::filesystem::path>;

Study study_here() {
  static const Registry registry = built_in_registry();
  return load_study("study.toml", registry);
}

void call_summary(const Operands& /*none*/) {
  fmt::print("{}", summary_text(summarise(ResultsReader("study.h5"))));
}

void call_run(const Operands& none) {
  run_campaign(study_here(), "study.h5", {.threads = 1, .if_exists = IfExists::overwrite});
  call_summary(none);
}

void call_report(const Operands& /*none*/) {
  write_page(results_page(ResultsReader("study.h5"), "study"), "study.html");
}

void call_export(const Operands& /*none*/) {
  export_results(ResultsReader("study.h5"), "study", {.overwrite = true});
}

void call_merge(const Operands& shards) {
  merge_shards(Paths(shards.begin(), shards.end()), "merged.h5", true);
}

void call_score(const Operands& places) {
  const Study study = study_here();
  const Problem& problem = study.cases.front().simulator.problem();
  const FollowedRoute route = follow_route(problem, places, {});
  const Key key{.low = study.seed};
  fmt::print("{}\n", weigh_route(problem, route.legs, route.draft.probes(), key).score.objective);
}

void call_plan(const Operands& /*none*/) {
  const Study study = study_here();
  fmt::print("{}", advice_text(resume_mission(study, {}, Paths{"log.csv"}).mission.advise()));
}

void call_batch(const Operands& dives) {
  const Study study = study_here();
  LiveMission mission = resume_mission(study, {}, Paths{"log.csv"}).mission;
  const Batch batch = choose_batch(mission, 0, std::stoi(dives.at(0)), built_in_registry());
  fmt::print("{}", batch_text(batch, mission.problem()));
}

void call_fit(const Operands& /*none*/) {
  const TableTask task = read_table_task({.data = "table.csv", .inputs = {"x", "y"}});
  static_cast<void>(fit_table(task, task.observations, {}));
}

}  // namespace
}  // namespace sonde

int main(int argc, char** argv) try {
  using namespace sonde;
  const std::map<std::string, std::function<void(const Operands&)>> calls{
      {"run", call_run},       {"summary", call_summary}, {"report", call_report},
      {"export", call_export}, {"merge", call_merge},     {"score", call_score},
      {"plan", call_plan},     {"batch", call_batch},     {"fit", call_fit}};
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const Operands words(argv + 1, argv + argc);
  const auto& call = calls.at(words.at(0));
  const std::clock_t start = std::clock();
  call({words.begin() + 1, words.end()});
  fmt::print("\n{}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
