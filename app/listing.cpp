#include "sonde/app/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "sonde/campaign/study.h"
#include "sonde/campaign/study_fleet.h"
#include "sonde/sim/query/expression/functions.h"
#include "sonde/sim/query/make_query.h"
#include "sonde/sim/risk/make_risk.h"

namespace sonde {
namespace {

std::vector<ListedKey> listed_keys(std::span<const Option> options,
                                   const std::string& prefix = "") {
  std::vector<ListedKey> keys;
  for (const Option& option : options) {
    keys.push_back({prefix + option.name, option.help, describe(option)});
    std::ranges::move(listed_keys(option.members, prefix + option.name + "."),
                      std::back_inserter(keys));
  }
  return keys;
}

template <class Kind>
std::vector<ListedKind> listed_kinds(const Catalogue<Kind>& catalogue) {
  std::vector<ListedKind> kinds;
  for (const Kind& kind : catalogue.all()) {
    kinds.push_back({.name = kind.name, .help = kind.help});
    if constexpr (requires { kind.options; }) {
      kinds.back().keys = listed_keys(kind.options);
    }
  }
  return kinds;
}

std::vector<ListedFunction> listed_functions(const Registry& registry) {
  std::vector<ListedFunction> functions;
  const auto add = [&](const auto& function, const std::string& only_in) {
    functions.push_back({function.name,
                         fmt::format("{}({})", function.name, fmt::join(function.parameters, ", ")),
                         function.help, only_in});
  };
  for (const BuiltInFunction& function : built_in_functions()) {
    const bool needs_model = function.form == BuiltInFunction::Form::model_parameter;
    add(function.signature, needs_model ? "a model that learns it" : "");
  }
  for (const ScenarioKind& scenario : registry.scenarios.all()) {
    for (const FunctionSignature& function : scenario.functions) {
      add(function, scenario.name);
    }
  }
  for (const FunctionKind& function : registry.functions.all()) {
    add(function, "");
  }
  return functions;
}

}  // namespace

std::vector<ListedSection> study_listing(const Registry& registry) {
  std::vector<ListedSection> sections{
      {.name = "study", .title = "The top level of a study", .keys = listed_keys(study_options())},
      {.name = "scenarios",
       .title = "Scenarios, for `kind` in [scenario]",
       .kinds = listed_kinds(registry.scenarios)},
      {.name = "models",
       .title = "Models, for `kind` in [model]",
       .kinds = listed_kinds(registry.models)},
      {.name = "query", .title = "The query, in [query]", .keys = listed_keys(query_options())},
      {.name = "next_query",
       .title = "A query that takes over, in [[next_query]], besides the keys of [query]",
       .keys = listed_keys(next_query_options().subspan(query_options().size()))},
      {.name = "mission",
       .title = "Budgets and the link, in [mission]",
       .keys = listed_keys(mission_options())},
      {.name = "risk", .title = "The risk bound, in [risk]", .keys = listed_keys(risk_options())},
      {.name = "functions",
       .title = "Query functions, for `of` in [query]",
       .functions = listed_functions(registry)},
      {.name = "planners",
       .title = "Planners, for `kind` in [[planner]]",
       .kinds = listed_kinds(registry.planners)},
      {.name = "metrics",
       .title = "Metrics, which add columns to the results",
       .kinds = listed_kinds(registry.metrics)},
  };
  std::erase_if(sections, [](const ListedSection& section) {
    return section.keys.empty() && section.kinds.empty() && section.functions.empty();
  });
  return sections;
}

}  // namespace sonde
