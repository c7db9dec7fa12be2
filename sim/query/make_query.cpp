#include "sonde/sim/query/make_query.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <vector>

namespace sonde {
namespace {

std::shared_ptr<const QueryFunction> bind_call(const Options& options, const Domain& domain,
                                               std::span<const ScenarioFunction> functions,
                                               const Belief& prior) {
  static const std::regex call(R"re(\s*(\w+)\s*\(\s*["']?([^"']*?)["']?\s*\)\s*)re");
  constexpr std::size_t longest = 1000;
  const std::string& text = options.text("of");
  std::smatch parts;
  if (text.size() > longest || !std::regex_match(text, parts, call)) {
    options.fail("of", "a query is a call of one of the scenario's functions; see `sonde list`");
  }
  std::vector<std::string> names;
  for (const ScenarioFunction& function : functions) {
    if (function.signature.name == parts[1]) {
      const std::vector<Site> known = known_sites(prior, domain);
      return function.bind({.arguments = {parts[2]}, .known = known, .where = options.where("of")});
    }
    names.push_back(function.signature.name);
  }
  options.fail("of", unknown_name("function", parts[1].str(), names));
}

Objective::Kind objective_kind(const Options& options, const QueryFunction& of) {
  using enum Objective::Kind;
  if (!options.has("objective")) {
    return of.uses_visited() ? value : information;
  }
  const std::string& name = options.text("objective");
  return name == "value" ? value : name == "probability" ? probability : information;
}

}  // namespace

std::span<const Option> query_options() {
  static const std::vector<Option> options{
      {.name = "of",
       .help = "the question, as a function of a world and the route",
       .required = true},
      {.name = "objective",
       .help = "what to maximise; left out, value if `of` uses the route, otherwise information",
       .choices = {"value", "probability", "information"}},
      {.name = "top",
       .type = OptionType::integer,
       .help = "with probability: score the chance of this many likeliest answers",
       .least = 1},
  };
  return options;
}

Query make_query(const Options& options, const Domain& domain,
                 std::span<const ScenarioFunction> functions, const Belief& prior) {
  Query query{.of = bind_call(options, domain, functions, prior)};
  query.objective.kind = objective_kind(options, *query.of);
  if (options.has("top")) {
    if (query.objective.kind != Objective::Kind::probability) {
      options.fail("top", "`top` needs objective = \"probability\"");
    }
    query.objective.top = static_cast<std::size_t>(options.integer("top"));
  }
  if (query.objective.kind == Objective::Kind::value &&
      query.of->type().kind == AnswerType::Kind::label) {
    options.fail("objective",
                 "the answer is a label, which has no value to maximise; for the chance of naming "
                 "it, use objective = \"probability\" and top = 1");
  }
  return query;
}

}  // namespace sonde
