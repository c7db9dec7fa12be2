#include "sonde/live/live_setup.h"

#include <fmt/core.h>

#include <algorithm>

#include "sonde/campaign/study_toml.h"
#include "sonde/core/unicode.h"

namespace sonde {
namespace {

const Case& chosen_case(const Study& study, std::size_t index) {
  if (index >= study.cases.size()) {
    throw InputError(fmt::format("there is no case {}; the study has {}, numbered from 0", index,
                                 study.cases.size()));
  }
  return study.cases[index];
}

const NamedPlanner& chosen_planner(const Case& in, const std::string& name) {
  std::vector<std::string> names;
  for (const NamedPlanner& planner : in.planners) {
    if (name.empty() || planner.name == composed(name)) {
      return planner;
    }
    names.push_back(planner.name);
  }
  throw InputError(unknown_name("planner", name, names));
}

/// A key of one of the tables `[[section]]`, or null.
const Value* key_in_table(const Value& study, const char* section, std::size_t at,
                          const char* key) {
  const Value* tables = study.find(section);
  const Value::List* list = tables == nullptr ? nullptr : tables->as<Value::List>();
  return list == nullptr || at >= list->size() ? nullptr : (*list)[at].find(key);
}

Renames names_in_scenario(const Value& study, const Domain& domain) {
  const Value* scenario = study.find("scenario");
  const Value* columns = scenario == nullptr ? nullptr : scenario->find("columns");
  const Value::Map* given = columns == nullptr ? nullptr : columns->as<Value::Map>();
  Renames renames;
  for (const auto& [ours, value] : given == nullptr ? Value::Map() : *given) {
    const auto* theirs = value.as<std::string>();
    if (theirs != nullptr && (ours == "id" || domain.attributes.find(ours))) {
      renames.emplace_back(ours, *theirs);
    }
  }
  return renames;
}

}  // namespace

LiveSetup::LiveSetup(const Study& study, const LiveOptions& options)
    : in(chosen_case(study, options.case_index.value_or(0))),
      planner(chosen_planner(in, options.planner)),
      run{.seed = study.seed, .trial = options.trial.value_or(0), .interrupt = options.interrupt},
      as_trial(options.trial.has_value()),
      timed(planner.seconds.has_value()) {
  const Value resolved = parse_toml(study.resolved, "the study");
  for (std::size_t at = 0; at < operation().vehicles(); ++at) {
    const Value* name = key_in_table(resolved, "vehicle", at, "name");
    const std::string* text = name == nullptr ? nullptr : name->as<std::string>();
    vehicles.push_back(text == nullptr ? std::to_string(at) : *text);
  }
  renames = names_in_scenario(resolved, domain());
  if (!options.case_index && study.cases.size() > 1) {
    std::string settings;
    for (const auto& [key, value] : in.settings) {
      settings += fmt::format(", {} = {}", key, value);
    }
    warnings.push_back(fmt::format("The study has {} cases and none was chosen. This is case 0{}.",
                                   study.cases.size(), settings));
  }
}

}  // namespace sonde
