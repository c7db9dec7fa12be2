#include "sonde/app/run.h"

#include <fmt/core.h>

#include <limits>
#include <ostream>

#include "sonde/analysis/summary_text.h"
#include "sonde/app/attended_campaign.h"

namespace sonde {
namespace {

constexpr std::uint64_t most_threads = 1024;

IfExists if_exists(const Arguments& arguments) {
  if (arguments.has("resume") && arguments.has("overwrite")) {
    throw InputError("--resume keeps the results and --overwrite discards them; give only one");
  }
  if (arguments.has("resume")) {
    return IfExists::resume;
  }
  return arguments.has("overwrite") ? IfExists::overwrite : IfExists::refuse;
}

std::vector<std::string> overrides(const Arguments& arguments) {
  constexpr std::uint64_t most = std::numeric_limits<std::int64_t>::max();
  std::vector<std::string> all = arguments.values("set");
  if (const auto trials = arguments.whole_number("trials", 1, most)) {
    all.push_back(fmt::format("trials={}", *trials));
  }
  if (const auto seed = arguments.whole_number("seed", 0, most)) {
    all.push_back(fmt::format("seed={}", *seed));
  }
  return all;
}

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
  const CampaignOptions options{
      .threads = arguments.whole_number("threads", 1, most_threads).value_or(0),
      .if_exists = if_exists(arguments)};
  const Study study = load_study(file, context.registry, overrides(arguments));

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
  return {.name = "run",
          .help = "Run a study's trials, and summarise them",
          .operands = {"STUDY.toml"},
          .flags = {{"out", "R.h5", "Where to put the results (default: STUDY.h5 in this folder)"},
                    {"trials", "N", "How many trials to run, in place of the study's number"},
                    {"seed", "S", "The seed, in place of the study's"},
                    {"threads", "N", "How many threads to use (default: one for each core)"},
                    {.name = "set",
                     .value = "KEY=VALUE",
                     .help = "Change a setting, as in scenario.moves=6; may be repeated",
                     .repeats = true},
                    {"resume", "", "Run only the trials that the results lack"},
                    {"overwrite", "", "Replace the results if they exist"}},
          .run = run};
}

}  // namespace sonde
