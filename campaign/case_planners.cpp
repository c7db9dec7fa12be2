// How CaseMaker makes the planners.

#include <fmt/core.h>

#include <algorithm>

#include "sonde/campaign/aimed_sensor.h"
#include "sonde/campaign/study_cases.h"
#include "sonde/campaign/study_defaults.h"
#include "sonde/sim/mission/crew.h"

namespace sonde {

// Specialists look one move ahead and weigh no risk. If a change is to one kind's options, only
// that kind is tried.
void CaseMaker::add_default_planner(std::vector<std::string> kinds, const Location& where,
                                    std::span<const Change> changes, Making& made) {
  if (std::ranges::any_of(made.fleet, &Making::Member::at_risk)) {
    kinds.clear();
  }
  kinds.emplace_back(default_planner);
  for (const std::string& kind : kinds) {
    try {
      Value study = Value::Map{{"planner", only_planner(kind, where)}};
      for (const Change& change : changes) {
        change.apply(study);
      }
      add_planners(*study.find("planner"), made);
      return;
    } catch (const InputError&) {
      const auto names_it = [&](const Change& change) { return change.within("planner." + kind); };
      if (kind == kinds.back() || std::ranges::any_of(changes, names_it)) {
        throw;
      }
    }
  }
}

void CaseMaker::add_planners(const Value& given, Making& made) {
  const auto* list = given.as<Value::List>();
  if (list == nullptr || list->empty()) {
    throw InputError(given.where, "'planner' must be one or more tables, each under [[planner]]");
  }
  Names names("planner");
  Value::List resolved;
  for (const Value& entry : *list) {
    const auto [kind, options] = check_piece(registry_.planners, entry, {{.name = "name"}});
    const std::string& name = options.has("name") ? options.text("name") : kind.name;
    if (names.find(name)) {
      options.fail("name", fmt::format("two planners are named {}; give each its own 'name'",
                                       in_quotes(name)));
    }
    names.add(name, options.where("name"));
    std::vector<PlannerSetup> setups;
    std::vector<PlannerFactory> roles;
    for (const Operation::Phase& phase : made.operation.phases) {
      for (const Problem& problem : phase.vehicles) {
        roles.push_back(setups.emplace_back(kind.make(options, problem)).factory);
        check_aim_is_scored(roles.back(), problem, options);
      }
    }
    const PlannerSetup& setup = setups.front();
    made.planners.push_back(
        {.name = name, .make = made.operation.plain() ? setup.factory : crew_of(std::move(roles))});
    if (const auto limit = std::ranges::find(kind.options, "seconds", &Option::name);
        limit != kind.options.end() && limit->type == OptionType::number &&
        options.has("seconds")) {
      made.planners.back().seconds = options.number("seconds");
    }
    if (!setup.warning.empty()) {
      made.warnings.push_back(fmt::format("planner {}: {}", in_quotes(name), setup.warning));
    }
    for (const Metric& metric : setup.metrics) {
      if (std::ranges::count(made.metrics, metric.name, &Metric::name) == 0) {
        made.metrics.push_back(metric);
      }
    }
    resolved.push_back(options.resolved());
  }
  made.resolved.set("planner", std::move(resolved));
}

}  // namespace sonde
