#include "sonde/campaign/study_cases.h"

#include <fmt/format.h>

#include <algorithm>

#include "sonde/sim/query/make_query.h"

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
  fill_in_query(study, located(made.problem.scenario->default_query, where));
  for (const Change& change : changes) {
    if (change.within("model")) {
      change.apply(study);
    }
  }
  add_model(*study.find("model"), made);
  add_query(*study.find("query"), made);
  add_planners(*study.find("planner"), made);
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
  std::shared_ptr<const Belief>& prior = priors_[spell(made.resolved)];
  if (!prior) {
    const Scenario& scenario = *made.problem.scenario;
    if (kind.needs_positions && scenario.domain->positions.empty()) {
      options.fail("kind", fmt::format("the model {} needs the sites' positions, as x,y or lon,lat",
                                       in_quotes(kind.name)));
    }
    try {
      prior = kind.make(options, scenario.domain)->given(scenario.known);
    } catch (const ImpossibleReading& error) {
      throw InputError(given.where, fmt::format("the model rules out what the scenario knows at "
                                                "the start: {}",
                                                error.what()));
    }
  }
  made.problem.prior = prior;
}

void CaseMaker::add_query(const Value& given, Made& made) {
  const Options options = check(query_options(), given);
  made.resolved.set("query", options.resolved());
  const Scenario& scenario = *made.problem.scenario;
  made.problem.query = make_query(options, scenario.functions, *made.problem.prior);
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
    made.planners.push_back({.name = name, .make = kind.make(options, made.problem)});
    resolved.push_back(options.resolved());
  }
  made.resolved.set("planner", std::move(resolved));
}

}  // namespace sonde
