#include "sonde/app/score.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "sonde/analysis/text_table.h"
#include "sonde/campaign/study.h"
#include "sonde/planners/route.h"
#include "sonde/sim/query/route_score.h"

namespace sonde {
namespace {

using Json = nlohmann::ordered_json;

/// The study's own planners give way to one that runs on anything, and their sweeps go with them.
Study load_without_planners(const Arguments& arguments, const Registry& registry) {
  std::vector<std::string> overrides = arguments.values("set");
  overrides.emplace_back(R"(planner={kind = "route", route = []})");
  return load_study(arguments.operands.front(), registry, overrides);
}

RouteDraft follow_in(const Case& scored, std::span<const std::string> ids) {
  try {
    return follow_route(scored.simulator.problem(), ids, {"--route"});
  } catch (const InputError& error) {
    throw InputError(error.what() + in_the_case(scored.settings));
  }
}

Json json_of(const RouteScore& score) {
  return {{"objective", score.objective}, {"se", score.se}, {"risk", 0.0}};
}

std::string as_json(const Study& study, std::span<const RouteScore> scores) {
  Json json = json_of(scores.front());
  if (!study.cases.front().settings.empty()) {
    json = {{"cases", Json::array()}};
    for (std::size_t i = 0; i < scores.size(); ++i) {
      Json& entry = json["cases"].emplace_back(Json{{"case", i}});
      for (const auto& [key, value] : study.cases[i].settings) {
        entry["settings"][key] = value;
      }
      entry.update(json_of(scores[i]));
    }
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string meaning(const Query& query) {
  const Objective& objective = query.objective;
  if (objective.kind == Objective::Kind::information) {
    return "nats of information";
  }
  return objective.kind == Objective::Kind::probability || objective.top || query.shown
             ? "probability"
             : "expected value";
}

std::string as_text(const Study& study, std::span<const RouteScore> scores) {
  std::vector<TextTable::Heading> headings;
  for (const auto& [key, value] : study.cases.front().settings) {
    headings.push_back({key, TextTable::Align::left});
  }
  headings.insert(headings.end(),
                  {{"objective"}, {"standard error"}, {"risk"}, {"", TextTable::Align::left}});
  TextTable table(headings);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    std::vector<std::string> row;
    for (const auto& [key, value] : study.cases[i].settings) {
      row.push_back(value);
    }
    row.insert(row.end(),
               {fmt::format("{:.6g}", scores[i].objective), fmt::format("{:.2g}", scores[i].se),
                "0", meaning(study.cases[i].simulator.problem().query)});
    table.add(row);
  }
  return table.text();
}

void score(const Arguments& arguments, const Context& context) {
  if (!arguments.has("route")) {
    throw InputError("--route is missing: the places to go to, as in --route a,b,c");
  }
  const std::vector<std::string> ids = arguments.list("route");
  const Study study = load_without_planners(arguments, context.registry);
  std::vector<RouteScore> scores;
  for (const Case& scored : study.cases) {
    const Problem& problem = scored.simulator.problem();
    scores.push_back(score_route(*problem.prior, problem.query, follow_in(scored, ids).probes(),
                                 Key{.low = study.seed}));
  }
  context.out << (arguments.has("json") ? as_json(study, scores) : as_text(study, scores));
}

}  // namespace

Command score_command() {
  return {.name = "score",
          .help = "Work out the objective of a fixed route, before any reading is taken",
          .operands = {"STUDY.toml"},
          .flags = {{"route", "A,B,C", "The places to go to, after the start"},
                    {.name = "set",
                     .value = "KEY=VALUE",
                     .help = "Change a setting, as in query.objective=value; may be repeated",
                     .repeats = true},
                    {"json", "", "Print JSON in place of a table"}},
          .run = score};
}

}  // namespace sonde
