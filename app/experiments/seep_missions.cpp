#include "sonde/app/experiments/seep_missions.h"

#include <fmt/core.h>

#include <functional>
#include <utility>

#include "sonde/analysis/report/replay.h"
#include "sonde/app/experiments/planner_campaign.h"
#include "sonde/app/experiments/seep_depths.h"

namespace sonde {
namespace {

constexpr const char* seep_range_study =
#include "studies/seep-depth-range.toml.inc"
    ;
constexpr const char* seep_search_study =
#include "studies/seep-search.toml.inc"
    ;

/// The missions of a study whose cases are fields.
class FieldMissions {
 public:
  struct Outcome {
    double score = 0;
    double dives = 0;
    bool settled = false;  ///< Whether it ended sure of the true answer.
    std::string ending;
  };

  /// NaN leaves a mission out.
  using Measure = std::function<double(const Outcome&)>;

  explicit FieldMissions(const ResultsReader& results) : summary_(summarise(results)) {
    const TableReader trials = results.table("trials");
    for (const Block block : trials.blocks()) {
      const auto planner = trials.read<Texts>("planner", block);
      const auto field = trials.read<Integers>("case", block);
      const auto score = trials.read<Doubles>("score", block);
      const auto moves = trials.read<Integers>("moves", block);
      const auto ending = trials.read<Texts>("ending", block);
      const auto confidence = trials.read<Doubles>("confidence", block);
      const auto answer = trials.read<Doubles>("answer", block);
      const auto truth = trials.read<Doubles>("true_answer", block);
      for (std::size_t row = 0; row < block.size; ++row) {
        outcomes_[planner[row]][field[row]].push_back(
            {score[row], static_cast<double>(moves[row]),
             confidence[row] == 1 && answer[row] == truth[row], ending[row]});
      }
    }
  }

  /// Adds a row for each planner. Missions in one field are alike, so errors are over fields.
  void report(Findings& findings, const std::string& quantity, const Measure& measure,
              const std::map<std::string, Estimate>& published = {}, ScoreRange range = {}) const {
    for (const PlannerSummary& planner : summary_.planners_in(0)) {
      Finding row = cost_of(planner.name);
      row.quantity = quantity;
      row.ours = over_fields(planner.name, measure).estimate(range);
      if (published.contains(planner.name)) {
        row.published = published.at(planner.name);
      }
      findings.rows.push_back(std::move(row));
    }
  }

  [[nodiscard]] std::string note() const {
    return fmt::format(
        "The Costa Rica table is not available. The fields are generated, {} in all, and "
        "standard errors are over fields; the thesis repeats one field 10 times.",
        summary_.cases.size());
  }

 private:
  [[nodiscard]] RunningMean over_fields(const std::string& planner, const Measure& measure) const {
    RunningMean fields;
    for (const auto& [field, outcomes] : outcomes_.at(planner)) {
      RunningMean missions;
      for (const Outcome& outcome : outcomes) {
        missions.add(measure(outcome));
      }
      fields.add(missions.estimate().mean);
    }
    return fields;
  }

  [[nodiscard]] Finding cost_of(const std::string& name) const {
    Finding::Missions missions;
    double seconds = 0;
    double moves = 0;
    for (const PlannerSummary& planner : summary_.planners) {
      if (planner.name == name) {
        missions.trials += planner.trials;
        missions.errors += planner.errors;
        seconds += planner.cpu_seconds;
        moves += planner.moves.mean * static_cast<double>(planner.moves.count);
      }
    }
    missions.cpu_seconds_per_move = seconds / moves;
    return {.method = name, .cpu_seconds = seconds, .missions = missions};
  }

  Summary summary_;
  std::map<std::string, std::map<std::int64_t, std::vector<Outcome>>> outcomes_;
};

Study seep_study(const char* text, const ExperimentSetting& setting,
                 std::vector<std::string> overrides = {}) {
  overrides.emplace_back("replays=1");
  if (setting.quick()) {
    overrides.emplace_back("sweep={}");
  }
  return study_of(text, setting, std::move(overrides));
}

Findings find_depth_range(const ExperimentSetting& setting) {
  const Study study = seep_study(seep_range_study, setting);
  const ResultsReader results = run_study(study, setting);
  const FieldMissions missions(results);
  Findings findings{
      .note = missions.note() + " A range is settled if the final belief is sure of it, and right.",
      .figures = seep_depth_figures(study, results)};
  missions.report(findings, "share of missions that settle the range",
                  [](const auto& mission) { return mission.settled ? 1 : 0; },
                  {{"qdas", estimate_rate(10, 10)}, {"info-max", estimate_rate(0, 10)}}, {0, 1});
  missions.report(findings, "nats learned about the range",
                  [](const auto& mission) { return mission.score; });
  return findings;
}

struct PublishedDives {
  Estimate of_all;
  Estimate of_successes;
};

Findings find_three_seeps(const ExperimentSetting& setting, std::vector<std::string> overrides,
                          const PublishedDives& published) {
  const ResultsReader results =
      run_study(seep_study(seep_search_study, setting, std::move(overrides)), setting);
  const FieldMissions missions(results);
  Findings findings{
      .note = missions.note() +
              " A mission that is abandoned, as outside the best 90%, can be short, so compare the "
              "dives of those that succeed. In the thesis's one field the model is nearly sure of "
              "three seeps; in the generated ones more dives miss, so missions are longer.",
      .figures = figures_in({replay_section(results, MapDrawings(results))})};
  missions.report(findings, "dives of a mission that succeeds",
                  [](const auto& mission) {
                    return mission.ending == "threshold" ? mission.dives : Estimate::unknown;
                  },
                  {{"qdas", published.of_successes}});
  missions.report(findings, "dives of any mission",
                  [](const auto& mission) { return mission.dives; }, {{"qdas", published.of_all}});
  missions.report(findings, "share of missions that succeed",
                  [](const auto& mission) { return mission.ending == "threshold" ? 1 : 0; }, {},
                  {0, 1});
  return findings;
}

}  // namespace

Experiment seep_depth_range_experiment() {
  return {.name = "seep-depth-range",
          .source = "thesis Figure 3-4, at 120 s a move",
          .data = DataStanding::substitute,
          .run = find_depth_range};
}

Experiment seep_search_experiment() {
  return {.name = "seep-search",
          .source = "thesis section 3.5.1, without noise, at 300 s a move",
          .data = DataStanding::substitute,
          .run = [](const ExperimentSetting& setting) {
            return find_three_seeps(setting, {}, {reported(2.40, 0.22), reported(3, 0)});
          }};
}

Experiment seep_noisy_search_experiment() {
  return {.name = "seep-noisy-search",
          .source = "thesis section 3.5.1, with noise, at 300 s a move",
          .data = DataStanding::substitute,
          .run = [](const ExperimentSetting& setting) {
            return find_three_seeps(setting,
                                    {R"(scenario.sensor={attribute = "seep", flip = 0.25})"},
                                    {reported(4.00, 0.45), reported(3.67, 0.33)});
          }};
}

}  // namespace sonde
