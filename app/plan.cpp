#include "sonde/app/plan.h"

#include <fmt/core.h>

#include <limits>
#include <ostream>

#include "sonde/app/campaign_flags.h"
#include "sonde/app/warnings.h"
#include "sonde/core/spelling.h"
#include "sonde/live/batch.h"
#include "sonde/live/follow.h"
#include "sonde/live/mission_log.h"
#include "sonde/live/waypoints.h"

namespace sonde {
namespace {

Study study_to_plan(const Arguments& arguments, const Context& context) {
  std::vector<std::string> overrides = arguments.values("set");
  std::ranges::copy(study_overrides(arguments), std::back_inserter(overrides));
  const bool logged = arguments.has("log") || arguments.has("moves");
  return load_study(arguments.operands.front(), context.registry, overrides,
                    logged ? Start::past : Start::to_come);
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

std::optional<double> number_flag(const Arguments& arguments, const std::string& flag, double least,
                                  double most) {
  const std::optional<std::string> text = arguments.value(flag);
  const std::optional<double> number = text ? spelled_number(*text, '.') : std::nullopt;
  if (text && (!number || *number < least || *number > most)) {
    throw InputError({"--" + flag}, fmt::format("{} is not a number from {} to {}",
                                                in_quotes(*text), least, most));
  }
  return number;
}

void check_plan_flags(const Arguments& arguments) {
  using Pair = std::pair<const char*, const char*>;
  for (const auto& [one, other] :
       {Pair("follow", "batch"), Pair("follow", "out"), Pair("follow", "vehicle"),
        Pair("follow", "branches"), Pair("batch", "seconds"), Pair("batch", "branches"),
        Pair("seconds", "branches")}) {
    if (arguments.has(one) && arguments.has(other)) {
      throw InputError(fmt::format("--{} and --{} cannot be used together", one, other));
    }
  }
  if ((arguments.has("crs") || arguments.has("altitude")) && !arguments.has("out")) {
    throw InputError("--crs and --altitude describe waypoints; name their file with --out");
  }
}

std::optional<WaypointFile> waypoint_file(const Arguments& arguments, const Scenario& scenario,
                                          const Context& context) {
  const std::optional<std::string> name = arguments.value("out");
  if (!name) {
    return std::nullopt;
  }
  WaypointFile file(*name, scenario,
                    {arguments.value("crs"), number_flag(arguments, "altitude", -12'000, 12'000)});
  if (!file.on_the_globe()) {
    context.err
        << "Warning: the waypoints are the study's x,y, which a map would take for lon,lat. "
           "To convert them, name their system, as in --crs EPSG:32610.\n";
  }
  return file;
}

void plan_follow(const Study& study, const Arguments& arguments, const Context& context) {
  if (context.in == nullptr) {
    throw InputError("--follow needs a standard input");
  }
  const std::optional<double> seconds = number_flag(arguments, "seconds", 0.001, 1e6);
  const std::optional<std::string> file = arguments.value("log");
  std::optional<EventLog> log;
  if (!file) {
    context.err << "Warning: without --log nothing is kept, so a restart forgets the risk spent.\n";
  } else if (!std::filesystem::exists(*file)) {
    context.err << "Starting a new mission, with the new log " << *file << ".\n";
  }
  if (file) {
    log.emplace(*file);
  }
  auto [mission, layout] = mission_so_far(study, arguments);
  if (log) {
    log->resume(std::move(layout), mission.setup());
  }
  Adviser adviser(std::move(mission), context.registry, seconds);
  follow_mission(adviser, log ? &*log : nullptr, *context.in, context.out);
}

void plan_batch(LiveMission& mission, std::size_t vehicle, const Arguments& arguments,
                const Context& context, const std::optional<WaypointFile>& waypoints) {
  const auto dives =
      static_cast<std::uint32_t>(arguments.whole_number("batch", 1, 10'000).value_or(0));
  const Batch batch = choose_batch(mission, vehicle, dives, context.registry);
  if (waypoints) {
    waypoints->write(batch.stops.front().place, batch.route());
  }
  const Problem& problem = mission.problem(vehicle);
  context.out << (arguments.has("json") ? batch_json(batch, problem) + '\n'
                                        : batch_text(batch, problem));
}

void plan_next_move(const Arguments& arguments, const Context& context) {
  check_plan_flags(arguments);
  const Study study = study_to_plan(arguments, context);
  show_warnings(study, context);
  if (arguments.has("follow")) {
    plan_follow(study, arguments, context);
    return;
  }
  auto [mission, layout] = mission_so_far(study, arguments);
  std::optional<std::size_t> vehicle;
  if (const std::optional<std::string> name = arguments.value("vehicle")) {
    vehicle = mission.vehicle_named(*name);
  }
  const LiveSetup& setup = mission.setup();
  const std::optional<WaypointFile> waypoints =
      waypoint_file(arguments, setup.operation().scenario(vehicle.value_or(0)), context);
  if (arguments.has("batch")) {
    plan_batch(mission, vehicle.value_or(0), arguments, context, waypoints);
    return;
  }
  Adviser adviser(mission, context.registry, number_flag(arguments, "seconds", 0.001, 1e6));
  Advice advice = arguments.has("seconds")
                      ? adviser.advise(Moment::clock::now(), vehicle, 0)
                      : mission.advise(vehicle, arguments.whole_number("branches", 0,
                                                                       LiveMission::most_branches));
  layout.suggest_rows(advice, setup);
  if (waypoints) {
    waypoints->write(advice);
  }
  context.out << (arguments.has("json") ? advice_json(advice, 2) + '\n' : advice_text(advice))
              << std::flush;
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
                {"batch", "N", "Choose a fixed route of N dives, and show what each adds"},
                {"out", "FILE",
                 "Save the route as waypoints: .geojson, .gpx or QGroundControl .plan"},
                {"crs", "CODE", "The system of the study's x,y, for --out: EPSG:32610"},
                {"altitude", "M", "Of a .plan's waypoints, in metres above home; 0 for a boat"},
                {"follow", "", "Take events and give advice as JSON lines; adds to --log"},
                {"seconds", "S", "Answer within this time, with any planner"},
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
