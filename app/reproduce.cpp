#include "sonde/app/reproduce.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>

#include "sonde/analysis/number_text.h"
#include "sonde/analysis/summary.h"
#include "sonde/analysis/text_table.h"
#include "sonde/app/attended_campaign.h"
#include "sonde/app/campaign_flags.h"
#include "sonde/app/experiments.h"
#include "sonde/core/scratch_folder.h"

namespace sonde {
namespace {

struct Reproduced {
  const Experiment& experiment;
  Summary summary;

  [[nodiscard]] const PlannerSummary& planner(const Comparison& comparison) const {
    return *std::ranges::find(summary.planners, comparison.planner, &PlannerSummary::name);
  }
};

std::string as_text(const Reproduced& outcome) {
  const Experiment& experiment = outcome.experiment;
  TextTable table({{"planner", TextTable::Align::left},
                   {"published"},
                   {"ours"},
                   {"95% interval"},
                   {"errors"},
                   {"CPU ms/move"}});
  for (const Comparison& comparison : experiment.comparisons) {
    const PlannerSummary& ours = outcome.planner(comparison);
    table.add({ours.name,
               comparison.published
                   ? mean_text({.mean = *comparison.published,
                                .se = comparison.published_se.value_or(Estimate::unknown)},
                               3)
                   : "",
               mean_text(ours.score, 3), interval_text(ours.score, 3),
               ours.errors == 0 ? "" : std::to_string(ours.errors),
               fixed_text(1000 * ours.cpu_seconds_per_move, 3)});
  }
  const PairSummary& pair = outcome.summary.pairs.front();
  return fmt::format(
      "{}: {}\nPublished: {}. Data: {}. Trials: {}. ± is one standard error.\n\n{}\n"
      "On the same worlds, {} - {} = {}, 95% interval {}.\n{}\n",
      experiment.name, experiment.quantity, experiment.source, experiment.data,
      outcome.summary.files.front().finished_trials, table.text(), pair.a, pair.b,
      fixed_text(pair.difference.mean, 3), interval_text(pair.difference, 3), experiment.note);
}

std::string as_json(std::span<const Reproduced> outcomes) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  Json results = Json::array();
  for (const Reproduced& outcome : outcomes) {
    for (const Comparison& comparison : outcome.experiment.comparisons) {
      const PlannerSummary& ours = outcome.planner(comparison);
      results.push_back({{"experiment", outcome.experiment.name},
                         {"quantity", ours.name + ": " + outcome.experiment.quantity},
                         {"planner", ours.name},
                         {"published", or_null(comparison.published)},
                         {"published_se", or_null(comparison.published_se)},
                         {"ours", ours.score.mean},
                         {"se", ours.score.se},
                         {"trials", ours.trials},
                         {"errors", ours.errors},
                         {"cpu_seconds", ours.cpu_seconds},
                         {"data", outcome.experiment.data}});
    }
  }
  return Json{{"results", results}}.dump(2) + '\n';
}

void reproduce(const Arguments& arguments, const Context& context) {
  const Catalogue<Experiment> all = experiments();
  std::vector<const Experiment*> chosen;
  for (const std::string& name : arguments.operands) {
    if (const Experiment* named = &all.find(name); std::ranges::count(chosen, named) == 0) {
      chosen.push_back(named);
    }
  }
  if (chosen.empty()) {
    for (const Experiment& experiment : all.all()) {
      chosen.push_back(&experiment);
    }
  }
  if (const auto data = arguments.value("data"); data && !std::filesystem::is_directory(*data)) {
    throw InputError({.file = *data}, "there is no such folder");
  }

  const ScratchFolder temporary;
  const std::filesystem::path folder = arguments.value("out").value_or(temporary.path());
  std::filesystem::create_directories(folder);
  std::vector<Reproduced> outcomes;
  for (const Experiment* experiment : chosen) {
    const Study study = parse_study(experiment->study, experiment->name + ".toml", {},
                                    context.registry, study_overrides(arguments));
    const std::filesystem::path results = folder / (experiment->name + ".h5");
    context.err << "Running " << experiment->name << ".\n";
    if (!run_attended_campaign(study, results, campaign_options(arguments), context).complete()) {
      throw Interrupted();
    }
    outcomes.push_back({*experiment, summarise(ResultsReader(results))});
    if (!arguments.has("json")) {
      context.out << as_text(outcomes.back()) << (experiment == chosen.back() ? "" : "\n")
                  << std::flush;
    }
  }
  if (arguments.has("json")) {
    context.out << as_json(outcomes);
  }
}

}  // namespace

Command reproduce_command() {
  std::string names;
  const Catalogue<Experiment> all = experiments();
  for (const Experiment& experiment : all.all()) {
    names += (names.empty() ? "" : ", ") + experiment.name;
  }
  std::vector<Flag> flags{{"json", "", "Print JSON"},
                          {"out", "DIR", "Keep each experiment's results there, as NAME.h5"},
                          {"data", "DIR", "Where outside data is, for experiments that need any"}};
  std::ranges::copy(campaign_flags(), std::back_inserter(flags));
  return {.name = "reproduce",
          .help = "Set published figures beside ours: " + names,
          .operands = {"[NAME...]"},
          .flags = flags,
          .run = reproduce};
}

}  // namespace sonde
