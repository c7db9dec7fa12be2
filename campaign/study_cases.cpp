#include "sonde/campaign/study_cases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sonde/campaign/aimed_sensor.h"
#include "sonde/campaign/same_ground.h"
#include "sonde/campaign/study_defaults.h"
#include "sonde/campaign/study_extras.h"
#include "sonde/campaign/truth_file.h"
#include "sonde/sim/mission/crew.h"
#include "sonde/sim/mission/rationed_vehicle.h"
#include "sonde/sim/query/make_query.h"
#include "sonde/sim/query/query_reach.h"
#include "sonde/sim/risk/make_risk.h"

namespace sonde {
namespace {

std::shared_ptr<const Belief> make_model(const ModelKind& kind, const Options& options,
                                         const std::shared_ptr<const Domain>& domain) {
  if (kind.needs_positions && domain->positions.empty()) {
    options.fail(
        "kind",
        fmt::format(
            "the model {} needs the sites' positions, as x,y or lon,lat; if those columns have "
            "other names, add columns = {{x = \"that name\", y = \"that name\"}} to [scenario]",
            in_quotes(kind.name)));
  }
  return kind.make(options, domain);
}

std::shared_ptr<const Belief> given_known(const Belief& belief, const Scenario& scenario,
                                          std::string_view section, const Location& where) {
  try {
    return belief.given(scenario.known);
  } catch (const ImpossibleReading& error) {
    throw InputError(where, fmt::format("the {} rules out what the scenario knows at the start: {}",
                                        section, error.what()));
  }
}

/// Information is measured from the prior. If that is of an arbitrary size and the truth is not
/// drawn from it, most of the score would be for finding out the units.
void check_units_are_known(const Options& options, const Query& query, const Belief& prior) {
  if (query.objective.kind != Objective::Kind::information) {
    return;
  }
  const std::vector<Attribute> unknown = prior.without_units();
  if (!unknown.empty() && (!query.of || reach_of(*query.of, prior).reals)) {
    options.fail(
        "objective",
        fmt::format("information is measured from what the model expects at the start, and "
                    "nothing tells it the size of {}, so scores would depend on the truth's units; "
                    "give that attribute a rough 'mean' and 'sd', or give the model 'data'",
                    in_quotes(prior.domain()->attributes[index(unknown.front())])));
  }
}

/// In order, with their types.
std::string attributes_of(const Domain& domain) {
  std::vector<std::string> each;
  for (std::uint32_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
    const AttributeTraits& traits = domain.traits[attribute];
    const std::string type = !traits.labels.empty() ? fmt::format("labels {}", traits.labels)
                             : traits.type == ValueType::binary ? "binary"
                                                                : "real";
    each.push_back(fmt::format("{} ({})", spell(domain.attributes[attribute]), type));
  }
  return fmt::to_string(fmt::join(each, " and "));
}

template <class Kind>
const Kind& kind_of(const Catalogue<Kind>& catalogue, const Value& given) {
  const Value* name = given.find("kind");
  if (name == nullptr || name->as<std::string>() == nullptr) {
    std::vector<std::string> kinds;
    for (const Kind& kind : catalogue.all()) {
      kinds.push_back(kind.name);
    }
    throw InputError(name != nullptr ? name->where : given.where,
                     "expected a table whose 'kind' is one of " + listed(kinds));
  }
  return catalogue.find(*name->as<std::string>(), name->where);
}

}  // namespace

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
  if (risk != nullptr && !std::ranges::all_of(made.planners, as_given)) {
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

template <class Kind>
std::pair<const Kind&, Options> CaseMaker::check_piece(const Catalogue<Kind>& catalogue,
                                                       const Value& given,
                                                       std::vector<Option> declared) {
  const Kind& kind = kind_of(catalogue, given);
  declared.insert(declared.begin(), Option{.name = "kind"});
  declared.insert(declared.end(), kind.options.begin(), kind.options.end());
  return {kind, check(declared, given)};
}

std::size_t CaseMaker::ground_of(const std::shared_ptr<const Scenario>& scenario) {
  const auto first = std::ranges::find_if(grounds_, [&](const auto& other) {
    return other == scenario || same_ground(*other, *scenario);
  });
  const auto ground = static_cast<std::size_t>(first - grounds_.begin());
  if (first == grounds_.end()) {
    grounds_.push_back(scenario);
  }
  return ground;
}

Renames CaseMaker::renames_of(const std::filesystem::path& file, const Value& scenario) {
  const Options options = check_piece(registry_.scenarios, scenario).second;
  const auto is_it = [&](const NamedFile& other) {
    return std::filesystem::equivalent(other.path, file);
  };
  Renames renames;
  if (scenario.find("columns") != nullptr && std::ranges::any_of(options.files(), is_it)) {
    for (const auto& [key, theirs] : options.names("columns")) {
      renames.emplace_back(key.substr(key.find('.') + 1), theirs);  // Without its file's prefix.
    }
  }
  return renames;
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

void CaseMaker::add_model(const Value& given, Making& made) {
  const auto [kind, options] = check_piece(registry_.models, given);
  made.resolved.set("model", options.resolved());
  std::shared_ptr<const Belief>& prior =
      priors_[fmt::format("{} {}", ground_of(made.scenario()), spell(options.resolved()))];
  if (!prior) {
    const Scenario& scenario = *made.scenario();
    prior =
        given_known(*make_model(kind, options, scenario.domain), scenario, "model", given.where);
  }
  if (made.scenario()->aimable_sites > 0 && !prior->reads_sums()) {
    options.fail("kind", fmt::format("this scenario's sensor can be aimed at a weighted sum of "
                                     "sites, and the model {} cannot take such a reading",
                                     in_quotes(kind.name)));
  }
  made.prior = prior;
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

void CaseMaker::add_truth(const Value& given, Making& made) {
  const Value* errors = given.find("vehicle");
  if (errors == nullptr) {
    add_true_worlds(given, made);
    return;
  }
  const Scenario& scenario = *made.scenario();
  if (!scenario.motion_with) {
    throw InputError(errors->where, "this scenario's vehicle has no errors for a truth to change");
  }
  Value worlds = given;
  auto& keys = std::get<Value::Map>(worlds.data);
  std::erase_if(keys, [](const auto& key) { return key.first == "vehicle"; });
  if (keys.empty()) {
    made.resolved.set("truth", worlds);
  } else {
    add_true_worlds(worlds, made);
  }
  // What is left out is each vehicle's own.
  made.resolved.find("truth")->set(
      "vehicle",
      made.fleet.size() == 1 ? check(scenario.error_options, *errors).resolved() : *errors);
  for (const Making::Member& member : made.fleet) {
    made.truth.motions.push_back(
        member.scenario->motion_with(check(member.scenario->error_options, *errors)));
  }
}

void CaseMaker::add_true_worlds(const Value& given, Making& made) {
  const bool from_model = given.find("kind") != nullptr;
  if (from_model == (given.find("file") != nullptr)) {
    throw InputError(given.where,
                     "[truth] needs either a 'file' of real values or the 'kind' of a model");
  }
  const auto domain = std::make_shared<Domain>(*made.prior->domain());
  domain->parameters.clear();  // The truth has its own, or none.
  const Scenario& scenario = *made.scenario();
  const auto share = [&](const Options& options, const Renames& renames, const auto& make) {
    made.resolved.set("truth", options.resolved());
    Truth& truth = truths_[fmt::format("{} {} {} {}", ground_of(made.scenario()),
                                       attributes_of(*domain), spell(options.resolved()), renames)];
    if (!truth.worlds) {
      truth = make();
      truth.worlds = given_known(*truth.worlds, scenario, "truth", given.where);
    }
    made.truth = truth;
  };
  if (from_model) {
    const auto piece = check_piece(registry_.models, given);
    share(piece.second, {}, [&] { return Truth{make_model(piece.first, piece.second, domain)}; });
  } else {
    const Options options = check(truth_file_options(), given);
    const Renames renames = renames_of(options.file("file"), made.first_scenario);
    share(options, renames,
          [&] { return read_truth_file(options, renames, domain, scenario.known); });
  }
  if (const std::string its = attributes_of(*made.truth.worlds->domain());
      its != attributes_of(*domain)) {
    throw InputError(given.where,
                     fmt::format("the truth must have the model's attributes, {}, but has {}",
                                 attributes_of(*domain), its));
  }
}

void CaseMaker::add_queries(const Value& study, Making& made) {
  std::vector<Options> queries{check(query_options(), *study.find("query"))};
  made.resolved.set("query", queries.front().resolved());
  made.operation.phases.resize(1);
  Value::List resolved;
  for (const Value& table : tables_of(study, "next_query")) {
    const bool settles = queries.back().has("until");
    const Options& options = queries.emplace_back(check(next_query_options(), table));
    if (queries.size() > most_queries) {
      options.fail("of", fmt::format("the study is over the limit of {} queries", most_queries));
    }
    made.operation.phases.push_back(read_phase(options, settles));
    resolved.push_back(options.resolved());
  }
  if (!resolved.empty()) {
    made.resolved.set("next_query", std::move(resolved));
  }
  for (Operation::Phase& phase : made.operation.phases) {
    phase.vehicles.resize(made.fleet.size());
  }

  const Scenario& scenario = *made.scenario();
  const auto functions = all_functions(registry_, scenario, *made.prior->domain());
  for (std::size_t phase = 0; const Options& options : queries) {
    const Query query = make_query(options, functions, *made.prior);
    check_holds_all_read(options, query, *made.prior, scenario.domain->attributes);
    if (made.truth.worlds && made.truth.worlds != made.prior) {
      check_units_are_known(options, query, *made.prior);
    }
    for (std::size_t vehicle = 0; Problem & problem : made.operation.phases[phase++].vehicles) {
      problem = {.scenario = made.fleet[vehicle++].scenario,
                 .prior = made.prior,
                 .query = query,
                 .plain = made.operation.plain()};
      check_query_suits(options, problem);
    }
  }
  double longest_s = 0;
  for (const Making::Member& member : made.fleet) {
    longest_s = std::max(longest_s, longest_time(*member.scenario, member.mission));
  }
  check_changes_come(queries, made.operation, longest_s);
}

// Each vehicle that can be lost has an equal share of the bound.
void CaseMaker::add_risk(const Value& given, Making& made) {
  const Options options = check(risk_options(), given);
  made.resolved.set("risk", options.resolved());
  const auto at_risk = std::ranges::count_if(made.fleet, &Making::Member::at_risk);
  if (at_risk == 0) {
    made.warnings.emplace_back("no move of this scenario has any risk, so [risk] forbids nothing.");
  }
  for (std::size_t vehicle = 0; vehicle < made.fleet.size(); ++vehicle) {
    RiskPolicy policy = make_risk(options, made.operation.phases.front().vehicles[vehicle]);
    policy.share = 1 / std::max(static_cast<double>(at_risk), 1.0);
    for (Operation::Phase& phase : made.operation.phases) {
      phase.vehicles[vehicle].risk = policy;
    }
  }
}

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
