#include "sonde/campaign/study_cases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sonde/campaign/same_ground.h"
#include "sonde/campaign/truth_file.h"
#include "sonde/sim/query/make_query.h"
#include "sonde/sim/risk/make_risk.h"

namespace sonde {
namespace {

/// A scenario's default, placed where messages about it should point.
Value located(Value value, const Location& where) {
  value.where = where;
  if (auto* list = value.as<Value::List>()) {
    for (Value& item : *list) {
      item = located(std::move(item), where);
    }
  } else if (auto* map = value.as<Value::Map>()) {
    for (auto& [key, item] : *map) {
      item = located(std::move(item), where);
    }
  }
  return value;
}

/// What to write when neither the study nor the scenario has a model.
std::string model_advice(const Domain& domain) {
  std::string advice =
      "this study needs a [model], which says what is believed before the mission.\n"
      "For worlds from your own simulator, with a row a world and a column a site, add:\n"
      "  [model]\n  kind = \"table\"\n  worlds = \"worlds.csv\"\n"
      "Or, if nearby sites tend to be alike, add this with your own numbers:\n"
      "  [model]\n  kind = \"acygp\"";
  for (std::size_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
    const std::optional<ValueType> type = domain.traits[attribute].type;
    advice += fmt::format(
        "\n  [[model.attribute]]\n  name = {}\n  type = {}\n  mean = 0\n  sd = 1\n"
        "  length = 1  # how far apart sites are still alike; in metres for lon,lat",
        spell(domain.attributes[attribute]),
        !type                      ? R"("binary"  # or "normal")"
        : *type == ValueType::real ? R"("normal")"
                                   : R"("binary")");
  }
  return advice;
}

void fill_in_model(Value& study, const Scenario& scenario, const Location& where,
                   std::span<const Change> changes) {
  const Value* kind = scenario.default_model.find("kind");
  const auto picks_another_kind = [&](const Change& change) {
    return change.key == "model.kind" && (kind == nullptr || change.value != *kind);
  };
  if (study.find("model") == nullptr && std::ranges::none_of(changes, picks_another_kind)) {
    if (kind == nullptr && std::ranges::count(changes, "model", &Change::key) == 0) {
      throw InputError(where, model_advice(*scenario.domain));
    }
    study.set("model", located(scenario.default_model, where));
  }
}

void fill_in_query(Value& study, const Value& fallback) {
  Value* query = study.find("query");
  if (query == nullptr) {
    study.set("query", fallback);
  } else if (query->as<Value::Map>() != nullptr && query->find("of") == nullptr) {
    for (const auto& [key, value] : std::get<Value::Map>(fallback.data)) {
      if (query->find(key) == nullptr) {
        query->set(key, value);
      }
    }
  }
}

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

/// Otherwise every route would tie.
void check_moves_cost(const Options& query, const Problem& problem) {
  const Objective::Cost cost = problem.query.objective.minimise;
  const Move dearest = problem.scenario->vehicle->dearest();
  if ((cost == Objective::Cost::time && dearest.duration_s == 0) ||
      (cost == Objective::Cost::energy && dearest.energy_j == 0)) {
    query.fail("minimise",
               fmt::format("no move takes any {}; give the sites positions, or the links costs",
                           query.text("minimise")));
  }
}

}  // namespace

CaseMaker::Made CaseMaker::make(Value study, std::span<const Change> changes) {
  Made made;
  for (const Change& change : changes) {
    if (!change.within("model")) {
      change.apply(study);
    }
  }
  add_scenario(*study.find("scenario"), made);

  const Location where = study.find("scenario")->where;
  fill_in_model(study, *made.problem.scenario, where, changes);
  const bool asks_its_own =
      study.find("query") != nullptr && study.find("query")->find("of") != nullptr;
  fill_in_query(study, located(made.problem.scenario->default_query, where));
  for (const Change& change : changes) {
    if (change.within("model")) {
      change.apply(study);
    }
  }
  add_model(*study.find("model"), made);
  if (const Value* truth = study.find("truth")) {
    add_truth(*truth, made);
  }
  Value& query = *study.find("query");
  const Scenario& scenario = *made.problem.scenario;
  const Belief& prior = *made.problem.prior;
  if (const Names& sensed = scenario.domain->attributes;
      !asks_its_own && sensed.size() > 1 &&
      !holds_all_read(make_query(check(query_options(), query), scenario.functions, prior), prior,
                      sensed)) {
    query.set("of", located(query_for(sensed.all()), where));
  }
  add_query(query, made);
  const Value* risk = study.find("risk");
  if (risk != nullptr) {
    add_risk(*risk, made);
  }
  add_planners(*study.find("planner"), made);
  const auto as_given = [](const NamedPlanner& planner) {
    return planner.make()->flown_as_given();
  };
  if (risk != nullptr && !std::ranges::all_of(made.planners, as_given)) {
    check_can_start(made.problem, risk->find("bound")->where);
  }
  return made;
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
  const Value* name = given.find("kind");
  if (name == nullptr || name->as<std::string>() == nullptr) {
    std::vector<std::string> kinds;
    for (const Kind& kind : catalogue.all()) {
      kinds.push_back(kind.name);
    }
    throw InputError(name != nullptr ? name->where : given.where,
                     "expected a table whose 'kind' is one of " + listed(kinds));
  }
  const Kind& kind = catalogue.find(*name->as<std::string>(), name->where);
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

void CaseMaker::add_scenario(const Value& given, Made& made) {
  const auto [kind, options] = check_piece(registry_.scenarios, given);
  made.resolved.set("scenario", options.resolved());
  std::shared_ptr<const Scenario>& scenario = scenarios_[spell(made.resolved)];
  if (!scenario) {
    scenario = std::make_shared<const Scenario>(kind.make(options));
  }
  made.problem.scenario = scenario;
}

void CaseMaker::add_model(const Value& given, Made& made) {
  const auto [kind, options] = check_piece(registry_.models, given);
  made.resolved.set("model", options.resolved());
  std::shared_ptr<const Belief>& prior =
      priors_[fmt::format("{} {}", ground_of(made.problem.scenario), spell(options.resolved()))];
  if (!prior) {
    const Scenario& scenario = *made.problem.scenario;
    prior =
        given_known(*make_model(kind, options, scenario.domain), scenario, "model", given.where);
  }
  made.problem.prior = prior;
  if (made.problem.scenario->allow_for) {
    std::shared_ptr<const Scenario>& adapted = scenarios_[spell(made.resolved)];
    if (!adapted) {
      Scenario copy = *made.problem.scenario;
      made.problem.scenario->allow_for(*prior, copy);
      adapted = std::make_shared<const Scenario>(std::move(copy));
    }
    made.problem.scenario = adapted;
  }
}

void CaseMaker::add_truth(const Value& given, Made& made) {
  const Value* errors = given.find("vehicle");
  if (errors == nullptr) {
    add_true_worlds(given, made);
    return;
  }
  const Scenario& scenario = *made.problem.scenario;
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
  const Options options = check(scenario.error_options, *errors);
  made.resolved.find("truth")->set("vehicle", options.resolved());
  made.truth.motion = scenario.motion_with(options);
}

void CaseMaker::add_true_worlds(const Value& given, Made& made) {
  const bool from_model = given.find("kind") != nullptr;
  if (from_model == (given.find("file") != nullptr)) {
    throw InputError(given.where,
                     "[truth] needs either a 'file' of real values or the 'kind' of a model");
  }
  const auto domain = std::make_shared<Domain>(*made.problem.prior->domain());
  domain->parameters.clear();  // The truth has its own, or none.
  const Scenario& scenario = *made.problem.scenario;
  const auto share = [&](const Options& options, const Renames& renames, const auto& make) {
    made.resolved.set("truth", options.resolved());
    Truth& truth = truths_[fmt::format("{} {} {} {}", ground_of(made.problem.scenario),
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
    const Renames renames = renames_of(options.file("file"), *made.resolved.find("scenario"));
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

void CaseMaker::add_query(const Value& given, Made& made) {
  const Options options = check(query_options(), given);
  made.resolved.set("query", options.resolved());
  const Scenario& scenario = *made.problem.scenario;
  made.problem.query = make_query(options, scenario.functions, *made.problem.prior);
  check_holds_all_read(options, made.problem.query, *made.problem.prior,
                       scenario.domain->attributes);
  check_moves_cost(options, made.problem);
}

void CaseMaker::add_risk(const Value& given, Made& made) {
  const Options options = check(risk_options(), given);
  made.resolved.set("risk", options.resolved());
  made.problem.risk = make_risk(options, made.problem);
  if (made.problem.scenario->vehicle->dearest().risk == 0) {
    made.warnings.emplace_back("no move of this scenario has any risk, so [risk] forbids nothing.");
  }
}

void CaseMaker::add_planners(const Value& given, Made& made) {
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
    const PlannerSetup setup = kind.make(options, made.problem);
    made.planners.push_back({.name = name, .make = setup.factory});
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
