#include "sonde/campaign/study_cases.h"

#include <algorithm>

#include "sonde/campaign/same_ground.h"
#include "sonde/campaign/study_defaults.h"
#include "sonde/campaign/study_extras.h"
#include "sonde/sim/mission/rationed_vehicle.h"
#include "sonde/sim/query/make_query.h"
#include "sonde/sim/risk/make_risk.h"

namespace sonde {

CaseMaker::Made CaseMaker::make(Value study, std::span<const Change> changes) {
  Making made;
  std::vector<Change> to_default_planner;
  for (const Change& change : changes) {
    if (change.key.starts_with("planner.") && study.find("planner") == nullptr) {
      to_default_planner.push_back(change);
    } else if (!change.within("model")) {
      change.apply(study);
    }
  }
  add_fleet(study, made);

  const Location where = study.find("scenario")->where;
  fill_in_model(study, *made.scenario(), where, changes);
  const bool asks_its_own =
      study.find("query") != nullptr && study.find("query")->find("of") != nullptr;
  const bool asks_the_usual = fill_in_query(study, located(made.scenario()->default_query, where));
  for (const Change& change : changes) {
    if (change.within("model")) {
      change.apply(study);
    }
  }
  add_model(*study.find("model"), made);
  for (Making::Member& member : made.fleet) {
    fit_out(member, made);
  }
  if (const Value* truth = study.find("truth")) {
    add_truth(*truth, made);
  }
  if (!made.truth.worlds && made.scenario()->default_truth) {
    Truth own = made.scenario()->default_truth(made.prior->domain());
    made.truth.worlds = std::move(own.worlds);
    made.truth.gaps = std::move(own.gaps);
  }
  Value& query = *study.find("query");
  const Scenario& scenario = *made.scenario();
  const Belief& prior = *made.prior;
  if (const Names& sensed = scenario.domain->attributes;
      !asks_its_own && sensed.size() > 1 &&
      !holds_all_read(make_query(check(query_options(), query),
                                 all_functions(registry_, scenario, *prior.domain()), prior),
                      prior, sensed)) {
    query.set("of", located(query_for(sensed.all()), where));
  }
  add_queries(study, made);
  const Value* risk = study.find("risk");
  if (risk != nullptr) {
    add_risk(*risk, made);
  }
  if (const Value* planners = study.find("planner")) {
    add_planners(*planners, made);
  } else {
    add_default_planner(asks_the_usual ? scenario.specialists : std::vector<std::string>(),
                        study.where, to_default_planner, made);
  }
  const auto as_given = [](const NamedPlanner& planner) {
    return planner.make()->flown_as_given();
  };
  if (risk != nullptr && start_ == Start::to_come &&
      !std::ranges::all_of(made.planners, as_given)) {
    for (const Problem& problem : made.operation.phases.front().vehicles) {
      check_can_start(problem, risk->find("bound")->where);
    }
  }
  return std::move(static_cast<Made&>(made));
}

Options CaseMaker::check(std::span<const Option> declared, const Value& given) {
  Options options(declared, given, folder_);
  for (const NamedFile& file : options.files()) {
    files_.emplace(file.name, file.path);
  }
  return options;
}

void CaseMaker::add_fleet(const Value& study, Making& made) {
  const ScenarioKind& kind = kind_of(registry_.scenarios, *study.find("scenario"));
  const Value::List tables = tables_of(study, "vehicle");
  for (const VehicleSettings& settings : fleet_settings(study, kind.options)) {
    const Options options = check_piece(registry_.scenarios, settings.scenario).second;
    const std::string recipe = spell(options.resolved());
    std::shared_ptr<const Scenario>& scenario = scenarios_[recipe];
    if (!scenario) {
      scenario = std::make_shared<const Scenario>(kind.make(options));
    }
    if (made.fleet.empty()) {
      made.resolved.set("scenario", options.resolved());
      made.first_scenario = options.resolved();
    } else {
      check_same_world(*made.scenario(), *scenario, tables[made.fleet.size()].where);
    }
    made.fleet.push_back({scenario, recipe, check(mission_options(), settings.mission)});
  }
  pool_known(tables, made);
  made.operation = read_mission(made.fleet.front().mission);
  if (const Value* mission = study.find("mission")) {
    made.resolved.set("mission", check(mission_options(), *mission).resolved());
  }
  if (!tables.empty()) {
    made.resolved.set("scenario", common_part(*study.find("scenario"), kind));
    made.resolved.set("vehicle", tables);
  }
}

/// What any vehicle knows at the start, the whole fleet does.
void CaseMaker::pool_known(const Value::List& tables, Making& made) {
  std::vector<Reading> known = made.scenario()->known;
  std::string recipes;
  for (std::size_t vehicle = 1; vehicle < made.fleet.size(); ++vehicle) {
    add_known(*made.fleet[vehicle].scenario, tables[vehicle].where, known);
  }
  for (const Making::Member& member : made.fleet) {
    recipes += member.recipe;
  }
  for (Making::Member& member : made.fleet) {
    if (member.scenario->known.size() < known.size()) {
      amend(member, recipes, [&](Scenario& copy) { copy.known = known; });
    }
  }
}

/// With its defaults, though it may lack what every vehicle gives.
Value CaseMaker::common_part(const Value& scenario, const ScenarioKind& kind) {
  std::vector<Option> declared = kind.options;
  declared.insert(declared.begin(), Option{.name = "kind"});
  for (Option& option : declared) {
    option.required = false;
  }
  return check(declared, scenario).resolved();
}

void CaseMaker::amend(Making::Member& member, const std::string& cause,
                      const std::function<void(Scenario&)>& change) {
  member.recipe += cause;
  std::shared_ptr<const Scenario>& amended = scenarios_[member.recipe];
  if (!amended) {
    Scenario copy = *member.scenario;
    change(copy);
    amended = std::make_shared<const Scenario>(std::move(copy));
  }
  member.scenario = amended;
}

/// Adapts a vehicle to the model, then to its budgets, and adds the metrics.
void CaseMaker::fit_out(Making::Member& member, const Making& made) {
  if (member.scenario->allow_for) {
    amend(member, spell(*made.resolved.find("model")),
          [&](Scenario& copy) { member.scenario->allow_for(*made.prior, copy); });
  }
  if (made.resolved.find("mission") != nullptr || made.resolved.find("vehicle") != nullptr) {
    amend(member, spell(member.mission.resolved()),
          [&](Scenario& copy) { ration(copy, member.mission); });
  }
  if (!registry_.metrics.all().empty()) {
    amend(member, "metrics", [&](Scenario& copy) { add_metrics(registry_, copy); });
  }
}

}  // namespace sonde
