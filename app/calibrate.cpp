#include "sonde/app/calibrate.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <ostream>

#include "sonde/app/calibrate/certificate.h"
#include "sonde/app/calibrate/relaxation.h"
#include "sonde/app/campaign_flags.h"
#include "sonde/app/threads_flag.h"
#include "sonde/app/warnings.h"

namespace sonde {
namespace {

void calibrate(const Arguments& arguments, const Context& context) {
  constexpr std::uint64_t most_trials = 10'000'000;
  RelaxationLimits limits;
  limits.search_trials =
      arguments.whole_number("search-trials", 100, most_trials).value_or(limits.search_trials);
  limits.most_trials =
      arguments.whole_number("trials", 100, most_trials).value_or(limits.most_trials);

  const std::filesystem::path file = arguments.operands.front();
  std::vector<std::string> overrides = arguments.values("set");
  std::ranges::copy(study_overrides(arguments), std::back_inserter(overrides));
  const Study study = load_study(file, context.registry, overrides);
  if (!study.cases.front().simulator.problem().risk) {
    throw InputError({file}, "there is no risk bound to calibrate. Add a [risk] with a 'bound'");
  }
  show_warnings(study, context);
  const auto study_at = [&](double relax) {
    std::vector<std::string> all = overrides;
    all.push_back(fmt::format("risk.relax={}", relax));
    return load_study(file, context.registry, all);
  };
  const Relaxation found = find_relaxation({.study_at = study_at,
                                            .threads = campaign_options(arguments).threads,
                                            .log = context.err,
                                            .log_is_terminal = context.err_is_terminal},
                                           limits);
  context.out << (arguments.has("json") ? relaxation_json(found) : relaxation_text(found));
}

}  // namespace

Command calibrate_command() {
  const RelaxationLimits limits;
  return {.name = "calibrate",
          .help = "Find how much more of the allowed risk a study can spend, and certify it",
          .operands = {"STUDY.toml"},
          .flags = {{.name = "set",
                     .value = "KEY=VALUE",
                     .help = "Change a setting, as in scenario.moves=6; may be repeated",
                     .repeats = true},
                    {"search-trials", "N",
                     fmt::format("The most trials at each step of the search (default: {})",
                                 limits.search_trials)},
                    {"trials", "N",
                     fmt::format("The most trials for a certificate (default: {})",
                                 limits.most_trials)},
                    {"seed", "S", "The search's seed, in place of the study's"},
                    threads_flag(),
                    {"json", "", "Print JSON"}},
          .run = calibrate};
}

}  // namespace sonde
