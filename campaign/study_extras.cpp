#include "sonde/campaign/study_extras.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "sonde/sim/query/expression/functions.h"
#include "sonde/store/schema.h"

namespace sonde {
namespace {

void check_is_identifier(std::string_view what, const std::string& name) {
  const auto fits = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (name.empty() || !std::ranges::all_of(name, fits) || std::isdigit(name.front()) != 0) {
    throw InputError(
        fmt::format("the {} {} needs a name of letters, digits and _, with no digit first", what,
                    in_quotes(name)));
  }
}

std::set<std::string> columns_beside(std::span<const Gauges> gauges) {
  std::set<std::string> taken;
  for (const auto& field : fields<TrialRow>({})) {
    taken.insert(field.column.name);
  }
  for (const auto& field : fields<MoveRow>({})) {
    taken.insert(field.column.name);
  }
  for (const Gauges& one : gauges) {
    taken.insert(one.names.begin(), one.names.end());
  }
  return taken;
}

void append_metric(const MetricKind& metric, const Problem& problem, std::vector<Gauges>& all) {
  Gauges gauges = metric.make(problem);
  std::set<std::string> taken = columns_beside(all);
  for (const std::string& name : gauges.names) {
    check_is_identifier("column", name);
    if (!taken.insert(name).second) {
      throw InputError(fmt::format("the metric {} adds the column {}, which results already have",
                                   in_quotes(metric.name), in_quotes(name)));
    }
  }
  if (!gauges.names.empty()) {
    all.push_back(std::move(gauges));
  }
}

}  // namespace

void check_function_names(const Registry& registry) {
  for (const FunctionKind& function : registry.functions.all()) {
    check_is_identifier("query function", function.name);
    const auto refuse_if_same = [&](const FunctionSignature& other, const std::string& whose) {
      if (other.name == function.name) {
        throw InputError(fmt::format("the query function {} has the name of {}; give it another",
                                     in_quotes(function.name), whose));
      }
    };
    for (const BuiltInFunction& built_in : built_in_functions()) {
      refuse_if_same(built_in.signature, "a built-in function");
    }
    for (const ScenarioKind& scenario : registry.scenarios.all()) {
      for (const FunctionSignature& own : scenario.functions) {
        refuse_if_same(own, "a function of the scenario " + in_quotes(scenario.name));
      }
    }
  }
}

std::vector<ScenarioFunction> all_functions(const Registry& registry, const Scenario& scenario,
                                            const Domain& domain) {
  std::vector<ScenarioFunction> functions = scenario.functions;
  for (const FunctionKind& kind : registry.functions.all()) {
    functions.push_back({.signature = {kind.name, kind.parameters, kind.help},
                         .bind = [make = kind.make, &domain](const FunctionCall& call) {
                           return make(call, domain);
                         }});
  }
  return functions;
}

void add_metrics(const Registry& registry, Scenario& scenario) {
  const std::span<const MetricKind> kinds = registry.metrics.all();
  scenario.gauges = [own = scenario.gauges,
                     metrics = std::vector(kinds.begin(), kinds.end())](const Problem& problem) {
    std::vector<Gauges> all = own ? own(problem) : std::vector<Gauges>();
    for (const MetricKind& metric : metrics) {
      append_metric(metric, problem, all);
    }
    return all;
  };
}

}  // namespace sonde
