#include "sonde/app/score.h"

#include <fmt/format.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>
#include <ostream>

#include "sonde/analysis/text_table.h"
#include "sonde/app/threads_flag.h"
#include "sonde/app/warnings.h"
#include "sonde/campaign/study.h"
#include "sonde/planners/route.h"
#include "sonde/sim/mission/route_risk.h"
#include "sonde/sim/mission/way_home.h"

namespace sonde {
namespace {

using Json = nlohmann::ordered_json;

/// The route, as one case judges it.
struct Judged {
  const Case& in;
  std::vector<RouteLeg> legs;
  RouteRisk found;

  [[nodiscard]] const Problem& problem() const { return in.simulator.problem(); }
  [[nodiscard]] std::string name(Place place) const {
    return problem().scenario->places[index(place)];
  }
  /// These two need a `[risk]`.
  [[nodiscard]] double allowed() const { return problem().risk->bound(found.reward); }
  [[nodiscard]] bool admitted() const { return is_allowed(found.risk(), allowed()); }
};

bool is_waypoint_file(const std::string& route) {
  return std::ranges::any_of(std::array{".csv", ".gpx", ".geojson", ".json"},
                             [&](const char* ending) { return boost::iends_with(route, ending); });
}

bool has_other_motion(const Case& in) { return !in.simulator.truth().motions.empty(); }

/// The study's own planners give way to one that runs on anything, and their sweeps go with them.
Study load_without_planners(const Arguments& arguments, const Registry& registry,
                            const std::optional<std::string>& waypoints) {
  std::vector<std::string> overrides = arguments.values("set");
  overrides.emplace_back(R"(planner={kind = "route", route = []})");
  if (waypoints) {
    overrides.push_back("scenario.waypoints=" +
                        spell(std::filesystem::absolute(*waypoints).string()));
  }
  return load_study(arguments.operands.front(), registry, overrides);
}

/// With no `ids`, the scenario's waypoints.
Judged judge(const Case& in, const std::optional<std::vector<std::string>>& ids, Key key,
             std::size_t repeats) try {
  if (const Operation& all = in.simulator.operation(); all.vehicles() > 1 || all.loss > 0) {
    throw InputError(
        "a route is scored for one vehicle that loses no readings; for this study, run the planner "
        "`route`");
  }
  const Problem& problem = in.simulator.problem();
  const std::optional<std::vector<std::string>> places = ids ? ids : only_route(problem);
  if (!places) {
    throw InputError(
        "--route is missing: the places to go to, as in --route a,b,c, or a file of waypoints");
  }
  const FollowedRoute route = follow_route(problem, *places, {"--route"});
  // A mission would add the way back, with its readings and its risk.
  if (const Scenario& scenario = *problem.scenario;
      scenario.home && route.draft.state().place != scenario.home->base()) {
    throw InputError({"--route"}, "the route must end at the mission's base, " +
                                      in_quotes(scenario.places[index(scenario.home->base())]));
  }
  return {in, route.legs, weigh_route(problem, route.legs, route.draft.probes(), key, repeats)};
} catch (const InputError& error) {
  throw InputError(error.what() + in_the_case(in.settings));
}

Json json_of(const Judged& route) {
  const RouteRisk& found = route.found;
  Json json{{"objective", found.score.objective}, {"se", found.score.se}, {"risk", found.risk()}};
  if (route.problem().risk) {
    json.update({{"allowed", route.allowed()}, {"admitted", route.admitted()}});
  }
  if (found.risk() > 0) {
    json["objective_if_safe"] = found.if_safe;
    json["lower_bound"] = route.problem().query.objective.best_share < 1;
    for (const RouteLeg& leg : route.legs) {
      json["legs"].push_back(
          {{"from", route.name(leg.from)}, {"to", route.name(leg.to)}, {"risk", leg.risk}});
    }
  }
  if (const std::string& assumed = route.problem().scenario->risk_assumptions; !assumed.empty()) {
    json["assumptions"] = assumed;
  }
  return json;
}

std::string as_json(std::span<const Judged> routes) {
  Json json = json_of(routes.front());
  if (!routes.front().in.settings.empty()) {
    json = {{"cases", Json::array()}};
    for (std::size_t i = 0; i < routes.size(); ++i) {
      Json& entry = json["cases"].emplace_back(Json{{"case", i}});
      for (const auto& [key, value] : routes[i].in.settings) {
        entry["settings"][key] = value;
      }
      entry.update(json_of(routes[i]));
    }
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string meaning(const Query& query) {
  const Objective& objective = query.objective;
  if (objective.kind == Objective::Kind::information) {
    return "nats of information";
  }
  return objective.kind == Objective::Kind::probability || objective.top || query.shown
             ? "probability"
             : "expected value";
}

std::string totals_text(std::span<const Judged> routes) {
  std::vector<TextTable::Heading> headings;
  for (const auto& [key, value] : routes.front().in.settings) {
    headings.push_back({key, TextTable::Align::left});
  }
  headings.insert(headings.end(),
                  {{"objective"}, {"standard error"}, {"risk"}, {"", TextTable::Align::left}});
  TextTable table(headings);
  for (const Judged& route : routes) {
    std::vector<std::string> row;
    row.reserve(headings.size());
    for (const auto& [key, value] : route.in.settings) {
      row.push_back(value);
    }
    const RouteScore& score = route.found.score;
    row.insert(row.end(),
               {fmt::format("{:.6g}", score.objective), fmt::format("{:.2g}", score.se),
                fmt::format("{:.3g}", route.found.risk()), meaning(route.problem().query)});
    table.add(row);
  }
  return table.text();
}

std::string legs_text(const Judged& route) {
  using enum TextTable::Align;
  TextTable table({{"leg"}, {"from", left}, {"to", left}, {"risk"}, {"so far"}, {"", left}});
  for (std::size_t at = 0; at < route.legs.size(); ++at) {
    const RouteLeg& leg = route.legs[at];
    table.add({fmt::to_string(at + 1), route.name(leg.from), route.name(leg.to),
               fmt::format("{:.3g}", leg.risk), fmt::format("{:.3g}", route.found.by[at]),
               route.found.bounds && leg.risk >= 1 ? "meets an obstacle, or comes too near" : ""});
  }
  return table.text();
}

std::string risk_text(const Judged& route) {
  const Problem& problem = route.problem();
  std::string text;
  if (route.found.risk() > 0) {
    text = fmt::format(
        "\nRisk by leg{}:\n{}{}A lost mission keeps its score so far; with no loss the objective "
        "is {:.6g}.\n",
        in_the_case(route.in.settings), legs_text(route),
        route.found.bounds ? "The risks are upper bounds. " : "", route.found.if_safe);
    if (problem.query.objective.best_share < 1) {
      text += "With losses, the objective over the best share is a lower bound.\n";
    }
    if (!problem.scenario->risk_assumptions.empty()) {
      text += problem.scenario->risk_assumptions + '\n';
    }
  }
  if (problem.risk) {
    text += fmt::format("\nThe bound, {}, allows a risk of {:.3g}{}, so it {} this route.\n",
                        problem.risk->bound.text, route.allowed(), in_the_case(route.in.settings),
                        route.admitted() ? "admits" : "does not admit");
  }
  return text;
}

void score(const Arguments& arguments, const Context& context) {
  std::optional<std::string> file;
  std::optional<std::vector<std::string>> ids;
  if (const std::optional<std::string> route = arguments.value("route")) {
    if (is_waypoint_file(*route)) {
      file = route;
    } else {
      ids = arguments.list("route");
    }
  }
  const std::size_t repeats = arguments.whole_number("repeats", 1, 10'000).value_or(1);
  tbb::task_arena cores(cores_to_use(arguments));
  const Study study = load_without_planners(arguments, context.registry, file);
  show_warnings(study, context);
  if (std::ranges::any_of(study.cases, has_other_motion)) {
    context.err << "Warning: these risks are by the errors in [scenario]. To simulate those in "
                   "[truth.vehicle], use `sonde run` with the planner \"route\".\n";
  }
  std::vector<Judged> routes;
  routes.reserve(study.cases.size());
  for (const Case& each : study.cases) {
    cores.execute([&] { routes.push_back(judge(each, ids, Key{.low = study.seed}, repeats)); });
  }
  if (arguments.has("json")) {
    context.out << as_json(routes);
    return;
  }
  context.out << totals_text(routes);
  for (const Judged& route : routes) {
    context.out << risk_text(route);
  }
}

}  // namespace

Command score_command() {
  return {.name = "score",
          .help = "Work out the objective and the risk of a fixed route, before it is flown",
          .operands = {"STUDY.toml"},
          .flags = {{"route", "A,B,C",
                     "The places to go to, after the start; or a CSV, GeoJSON or GPX file"},
                    {.name = "set",
                     .value = "KEY=VALUE",
                     .help = "Change a setting, as in query.objective=value; may be repeated",
                     .repeats = true},
                    {"repeats", "N", "Average N independent scores, for a smaller standard error"},
                    threads_flag(),
                    {"json", "", "Print JSON in place of a table"}},
          .run = score};
}

}  // namespace sonde
