#include "sonde/app/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <ostream>

#include "sonde/analysis/summary_text.h"
#include "sonde/app/attended_campaign.h"
#include "sonde/app/campaign_flags.h"

namespace sonde {
namespace {

std::string outcome(const Progress& progress, const std::string& results) {
  if (progress.done == progress.resumed) {
    return fmt::format("Nothing to run: {} already holds {} missions.\n", results, progress.done);
  }
  return fmt::format("Ran {} missions in {}. {} holds {}.\n", progress.done - progress.resumed,
                     format_duration(progress.elapsed_s), results,
                     progress.resumed == 0 ? "them" : fmt::format("all {}", progress.done));
}

void run(const Arguments& arguments, const Context& context) {
  const std::filesystem::path file = arguments.operands.front();
  const std::string results = arguments.value("out").value_or(file.stem().string() + ".h5");
  const CampaignOptions options = campaign_options(arguments);
  std::vector<std::string> overrides = arguments.values("set");
  std::ranges::copy(study_overrides(arguments), std::back_inserter(overrides));
  const Study study = load_study(file, context.registry, overrides);

  const Progress progress = run_attended_campaign(study, results, options, context);
  if (!progress.complete()) {
    throw std::runtime_error(fmt::format(
        "interrupted. {} holds {} of {} missions; to go on, repeat the command with --resume{}",
        results, progress.done, progress.missions,
        arguments.has("overwrite") ? " in place of --overwrite" : ""));
  }
  context.err << outcome(progress, results);
  context.out << summary_text(summarise(ResultsReader(results)));
}

}  // namespace

Command run_command() {
  std::vector<Flag> flags{
      {"out", "R.h5", "Where to put the results (default: STUDY.h5 in this folder)"},
      {.name = "set",
       .value = "KEY=VALUE",
       .help = "Change a setting, as in scenario.moves=6; may be repeated",
       .repeats = true}};
  std::ranges::copy(campaign_flags(), std::back_inserter(flags));
  return {.name = "run",
          .help = "Run a study's trials, and summarise them",
          .operands = {"STUDY.toml"},
          .flags = flags,
          .run = run};
}

}  // namespace sonde
