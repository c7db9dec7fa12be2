#include "sonde/app/plan.h"

#include <limits>
#include <ostream>

#include "sonde/app/campaign_flags.h"
#include "sonde/app/warnings.h"
#include "sonde/live/mission_log.h"

namespace sonde {
namespace {

constexpr std::uint64_t most_branches = 64;

Study study_to_plan(const Arguments& arguments, const Context& context) {
  std::vector<std::string> overrides = arguments.values("set");
  std::ranges::copy(study_overrides(arguments), std::back_inserter(overrides));
  return load_study(arguments.operands.front(), context.registry, overrides);
}

LoggedMission mission_so_far(const Study& study, const Arguments& arguments) {
  constexpr std::uint64_t most = std::numeric_limits<std::int64_t>::max();
  std::vector<std::filesystem::path> files;
  for (const char* flag : {"moves", "log"}) {
    if (const std::optional<std::string> file = arguments.value(flag)) {
      files.emplace_back(*file);
    }
  }
  return resume_mission(study,
                        {.case_index = arguments.whole_number("case", 0, most),
                         .planner = arguments.value("planner").value_or(""),
                         .trial = arguments.whole_number("trial", 0, most)},
                        files);
}

void plan_next_move(const Arguments& arguments, const Context& context) {
  const Study study = study_to_plan(arguments, context);
  show_warnings(study, context);
  auto [mission, layout] = mission_so_far(study, arguments);
  std::optional<std::size_t> vehicle;
  if (const std::optional<std::string> name = arguments.value("vehicle")) {
    vehicle = mission.vehicle_named(*name);
  }
  Advice advice = mission.advise(vehicle, arguments.whole_number("branches", 0, most_branches));
  layout.suggest_rows(advice, mission.setup());
  context.out << (arguments.has("json") ? advice_json(advice, 2) + '\n' : advice_text(advice));
}

}  // namespace

Command plan_command() {
  return {
      .name = "plan",
      .help = "Advise the next move of a real mission, from what has been read so far",
      .operands = {"STUDY.toml"},
      .flags = {{"log", "FILE", "The readings so far, as CSV (default: the mission's start)"},
                {"moves", "FILE", "The moves so far, if the log does not show them"},
                {"planner", "NAME", "Which of the study's planners to ask (default: the first)"},
                {"case", "I", "Which case of a sweep, from 0 (default: 0)"},
                {"vehicle", "NAME", "Which of a fleet to advise (default: the next that is free)"},
                {"branches", "N", "How many likely readings of the move to plan for (default: 4)"},
                {"trial", "N", "Decide as this simulated trial did"},
                {"seed", "S", "The seed, in place of the study's"},
                {.name = "set",
                 .value = "KEY=VALUE",
                 .help = "Change a setting, as in query.objective=value; may be repeated",
                 .repeats = true},
                {"json", "", "Print JSON in place of text"}},
      .run = plan_next_move};
}

}  // namespace sonde
