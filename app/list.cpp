#include "sonde/app/list.h"

#include <fmt/format.h>

#include <ostream>
#include <utility>

#include "sonde/app/plugin_flag.h"
#include "sonde/campaign/study.h"
#include "sonde/campaign/study_fleet.h"
#include "sonde/sim/query/expression/functions.h"
#include "sonde/sim/query/make_query.h"
#include "sonde/sim/risk/make_risk.h"

namespace sonde {
namespace {

/// One thing that a study can name or set.
struct Entry {
  std::string name;
  std::string text;
};

struct Section {
  std::string name;
  std::string title;
  std::vector<Entry> entries;
};

std::string options_text(std::span<const Option> options, const std::string& prefix = "") {
  std::string text;
  for (const Option& option : options) {
    text += fmt::format("    {:<15} {}\n{:20}({})\n", prefix + option.name, option.help, "",
                        describe(option));
    text += options_text(option.members, prefix + option.name + ".");
  }
  return text;
}

template <class Kind>
std::vector<Entry> kind_entries(const Catalogue<Kind>& catalogue) {
  std::vector<Entry> entries;
  for (const Kind& kind : catalogue.all()) {
    entries.push_back(
        {kind.name, fmt::format("  {}: {}\n{}", kind.name, kind.help, options_text(kind.options))});
  }
  return entries;
}

Entry function_entry(const FunctionSignature& function, const std::string& remark) {
  return {function.name, fmt::format("  {}({}){}\n    {}\n", function.name,
                                     fmt::join(function.parameters, ", "), remark, function.help)};
}

std::vector<Entry> function_entries(const Registry& registry) {
  std::vector<Entry> entries;
  for (const BuiltInFunction& function : built_in_functions()) {
    const bool usable = function.form != BuiltInFunction::Form::model_parameter;
    entries.push_back(function_entry(function.signature, usable ? "" : ", in no model yet"));
  }
  for (const ScenarioKind& scenario : registry.scenarios.all()) {
    for (const FunctionSignature& function : scenario.functions) {
      entries.push_back(function_entry(function, ", in " + scenario.name));
    }
  }
  for (const FunctionKind& function : registry.functions.all()) {
    entries.push_back(function_entry({function.name, function.parameters, function.help}, ""));
  }
  return entries;
}

std::vector<Entry> metric_entries(const Registry& registry) {
  std::vector<Entry> entries;
  for (const MetricKind& metric : registry.metrics.all()) {
    entries.push_back({metric.name, fmt::format("  {}: {}\n", metric.name, metric.help)});
  }
  return entries;
}

std::vector<Section> sections(const Registry& registry) {
  return {
      {"study", "The top level of a study", {{"study", options_text(study_options())}}},
      {"scenarios", "Scenarios, for `kind` in [scenario]", kind_entries(registry.scenarios)},
      {"models", "Models, for `kind` in [model]", kind_entries(registry.models)},
      {"query", "The query, in [query]", {{"query", options_text(query_options())}}},
      {"next_query",
       "A query that takes over, in [[next_query]], besides the keys of [query]",
       {{"next_query", options_text(next_query_options().subspan(query_options().size()))}}},
      {"mission",
       "Budgets and the link, in [mission]",
       {{"mission", options_text(mission_options())}}},
      {"risk", "The risk bound, in [risk]", {{"risk", options_text(risk_options())}}},
      {"functions", "Query functions, for `of` in [query]", function_entries(registry)},
      {"planners", "Planners, for `kind` in [[planner]]", kind_entries(registry.planners)},
      {"metrics", "Metrics, which add columns to the results", metric_entries(registry)},
  };
}

void list(const Arguments& arguments, const Context& context) {
  const auto is_wanted = [&](const std::string& name) {
    return arguments.operands.empty() || arguments.operands.front() == name;
  };
  std::vector<std::string> names;
  std::vector<std::string> paragraphs;
  for (const Section& section : sections(with_flagged_plugins(arguments, context.registry))) {
    if (!section.entries.empty()) {
      names.push_back(section.name);
    }
    std::string title = fmt::format("{}\n\n", section.title);
    for (const Entry& entry : section.entries) {
      if (entry.name != section.name) {
        names.push_back(entry.name);
      }
      if (is_wanted(section.name) || is_wanted(entry.name)) {
        paragraphs.push_back(std::exchange(title, {}) + entry.text);
      }
    }
  }
  if (paragraphs.empty()) {
    throw InputError(unknown_name("name", arguments.operands.front(), names));
  }
  context.out << fmt::to_string(fmt::join(paragraphs, "\n"));
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .help = "List scenarios, models, query functions and planners, with their options",
          .operands = {"[NAME]"},
          .flags = {plugin_flag()},
          .run = list};
}

}  // namespace sonde
