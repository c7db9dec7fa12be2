#include "sonde/sim/query/make_query.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "sonde/sim/query/answers.h"
#include "sonde/sim/query/expression/compile.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"
#include "sonde/sim/query/plain_value.h"
#include "sonde/sim/query/query_reach.h"
#include "sonde/sim/query/regression/regression_forecaster.h"
#include "sonde/sim/query/untie.h"
#include "sonde/sim/query/within.h"
#include "sonde/sim/world/all_sites.h"

namespace sonde {
namespace {

using enum Objective::Kind;

Spread continuous_spread(std::size_t parts) {
  constexpr std::size_t most_continuous_parts = 3;
  return parts <= most_continuous_parts ? Spread::continuous : Spread::wide;
}

/// A sum of normal values has many answers unless they are all certain, so it needs no worlds.
Spread normal_spread(const QueryFunction& function, const Belief& prior,
                     std::span<const Site> visited) {
  const auto uncertain = [&](const Term& term) {
    return term.weight != 0 && !prior.certain(term.attribute, term.site);
  };
  const auto varies = [&](const LinearForm& part) {
    return std::ranges::any_of(part.terms, uncertain);
  };
  const std::vector<LinearForm> parts = function.linear_parts(visited);
  return std::ranges::any_of(parts, varies) ? continuous_spread(parts.size()) : Spread::few;
}

/// The sites whose visit matters; or of very many, more than a mission reads, evenly spread.
std::vector<Site> widest_visit(const QueryFunction& function, const Domain& domain) {
  constexpr std::size_t most = 16'384;
  std::vector<Site> sites = all_sites(domain.sites.size());
  if (sites.size() > most) {
    std::erase_if(sites, [&](Site site) { return !function.heeds_visit(site); });
    const std::size_t stride = sites.size() / most + 1;
    const std::size_t kept = (sites.size() + stride - 1) / stride;
    for (std::size_t at = 0; at < kept; ++at) {
      sites[at] = sites[at * stride];
    }
    sites.resize(kept);
  }
  return sites;
}

std::size_t worlds_to_try(const QueryFunction& function, const Belief& prior) {
  return std::min<std::size_t>(2048, affordable_worlds(large_map_reach(function, prior)) / 2);
}

/// Answers count as few if at most one world in twenty has an answer that no other has.
Spread spread_of(const QueryFunction& function, const Belief& prior) {
  if (function.type().kind == AnswerType::Kind::boolean ||
      function.type().kind == AnswerType::Kind::label) {
    return Spread::few;
  }
  if (prior.gaussian() != nullptr && function.linear()) {
    const Spread spread = normal_spread(function, prior, all_sites(prior.domain()->sites.size()));
    return function.uses_visited() ? std::max(spread, normal_spread(function, prior, {})) : spread;
  }
  const std::size_t worlds = worlds_to_try(function, prior);
  Arena arena;
  const auto bank = prior.draw(worlds, Key{});
  const auto spread_after = [&](std::span<const Site> visited) {
    const Answers answers = function.evaluate(*bank, visited, arena);
    const std::vector<double> counts = CodedAnswers(answers, worlds, arena).weights(Cell(worlds));
    const bool from_particles =
        needs_regression(prior) && std::ranges::any_of(answers, [&](const Column& part) {
          return looks_continuous(part, arena);
        });
    if (!from_particles &&
        static_cast<std::size_t>(std::ranges::count(counts, 1.0)) <= worlds / 20) {
      return Spread::few;
    }
    return continuous_spread(answers.size());
  };
  const Spread spread = spread_after(widest_visit(function, *prior.domain()));
  return function.uses_visited() ? std::max(spread, spread_after({})) : spread;
}

/// Whether so many worlds have the largest answer drawn that a larger one would hardly be missed.
bool largest_is_drawn(const QueryFunction& function, const Belief& prior) {
  constexpr double enough = 20;
  const std::size_t worlds = worlds_to_try(function, prior);
  Arena arena;
  const auto bank = prior.draw(worlds, Key{});
  const Answers answers = function.evaluate(*bank, widest_visit(function, *prior.domain()), arena);
  const std::vector<double> counts = CodedAnswers(answers, worlds, arena).weights(Cell(worlds));
  return shares_of(counts).back().weight >= enough;
}

Objective read_objective(const Options& options, const QueryFunction& of) {
  const std::string kind = options.has("objective") ? options.text("objective")
                           : of.uses_visited()      ? "value"
                                                    : "information";
  const std::string& cost = options.text("minimise");
  const auto number = [&](const char* name) {
    return options.has(name) ? std::optional(options.number(name)) : std::nullopt;
  };
  return {.kind = kind == "value"         ? value
                  : kind == "probability" ? probability
                                          : information,
          .top = number("top"),
          .best_share = options.number("best_share"),
          .until = number("until"),
          .minimise = cost == "time"     ? Objective::Cost::time
                      : cost == "energy" ? Objective::Cost::energy
                                         : Objective::Cost::moves};
}

/// The combinations that the thesis allows (Table 2.1). Under the others a planner can do better by
/// avoiding evidence.
void check_well_formed(const Options& options, const Objective& objective) {
  if (options.has("within") && objective.top) {
    options.fail("top", "'within' and 'top' each choose the answers that count; give only one");
  }
  if (options.has("within") && objective.kind != value) {
    options.fail("within",
                 "'within' needs objective = \"value\"; under another, a planner would gain by "
                 "avoiding readings. To learn whether the answer is in a range, put that test in "
                 "'of', with objective = \"probability\" and top = 1");
  }
  if (objective.top && objective.kind == information) {
    options.fail("top",
                 "the objective is information, which is about every answer and so takes no 'top'; "
                 "for the chance of naming "
                 "the right one, set objective = \"probability\"");
  }
  if (objective.minimise != Objective::Cost::moves && !objective.until) {
    options.fail("minimise", "'minimise' needs 'until', the score at which the mission may stop");
  }
}

void check_answer_suits(const Options& options, const Query& query, const Belief& prior) {
  using enum AnswerType::Kind;
  const Objective& objective = query.objective;
  const AnswerType& type = query.of->type();
  const bool counted = query.spread == Spread::few || prior.enumeration() != nullptr;
  if (objective.kind == value && (type.kind == label || type.kind == tuple)) {
    options.fail("objective",
                 fmt::format("the answer is a {}, which has no value to maximise; use {}, or "
                             "objective = \"probability\" with top = 1, or \"information\"",
                             type.kind == label ? "label" : "tuple or field",
                             type.kind == label ? "'within'" : "a reduction such as sum()"));
  }
  if (objective.top && counted && *objective.top != std::floor(*objective.top)) {
    options.fail("top", "these answers are counted, so 'top' must be a whole number");
  }
  if (objective.top && !counted && (objective.kind == value || type.kind == tuple)) {
    options.fail("top", objective.kind == value
                            ? "a continuous answer has no largest values to count; use 'within', "
                              "or objective = \"probability\""
                            : "'top' is a length when the answer is continuous, so the answer must "
                              "be one number; ask about one part, or use \"information\"");
  }
  if (objective.top && objective.kind == value && prior.enumeration() == nullptr &&
      !largest_is_drawn(*query.of, prior)) {
    options.fail("top",
                 "the largest answers are too rare to be known from drawn worlds; name the answers "
                 "that count with 'within'");
  }
  if (objective.until && objective.kind != value && *objective.until <= 0) {
    options.fail("until", "the score is never below 0, so the mission would not start");
  }
  const bool is_chance = objective.top || (objective.kind == probability && counted) ||
                         (objective.kind == value && type.kind == boolean);
  if (objective.until && is_chance && *objective.until > 1) {
    options.fail("until", "the score is a chance, so it never exceeds 1");
  }
}

/// A closed form keeps the covariance of each part with each real value, unless the answer holds
/// every one of those values.
void check_closed_form_fits(const Options& options, const Query& query, const Domain& domain) {
  constexpr std::size_t most_covariances = 25'000'000;
  const std::vector<Site> sites = all_sites(domain.sites.size());
  std::size_t values = 0;
  bool holds_all = true;
  for (std::uint32_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
    if (domain.type(Attribute{attribute}) == ValueType::real) {
      values += sites.size();
      holds_all = holds_all && std::ranges::all_of(sites, [&](Site site) {
                    return query.of->reveals(Attribute{attribute}, site);
                  });
    }
  }
  const std::size_t parts =
      std::max(query.of->linear_parts(sites).size(), query.of->linear_parts({}).size());
  if (!holds_all && parts * values > most_covariances) {
    options.fail("of", fmt::format("an answer of {} parts on {} real values needs more than the "
                                   "limit of {} covariances; ask about a summary such as mean()",
                                   parts, values, most_covariances));
  }
}

void check_wide(const Options& options, const Query& query, const Belief& prior) {
  const Domain& domain = *prior.domain();
  bool estimable = has_closed_form(query, prior);
  if (estimable) {
    check_closed_form_fits(options, query, domain);
  }
  for (std::uint32_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
    estimable = estimable || std::ranges::any_of(all_sites(domain.sites.size()), [&](Site site) {
                  return query.of->reveals(Attribute{attribute}, site);
                });
  }
  if (!estimable || query.objective.kind != information) {
    options.fail("of",
                 "this answer has too many possible values to estimate from drawn worlds; ask for "
                 "information about an attribute's own values, or about a summary such as count()");
  }
}

void check_route_matters(const Options& options, const Query& query) {
  const Objective& objective = query.objective;
  const QueryFunction& of = *query.of;
  const bool plain_value = is_plain_value(objective);
  if (!of.uses_world() && !(of.uses_visited() && plain_value)) {
    options.fail("of",
                 "the answer does not depend on any attribute, so there is nothing to learn; if it "
                 "has a 'where', no site may meet that");
  }
  if (plain_value && !of.uses_visited() && objective.best_share == 1 && !objective.until) {
    const bool yes_or_no = of.type().kind == AnswerType::Kind::boolean;
    options.fail(
        "objective",
        fmt::format("every route has the same expected score, since readings do not change "
                    "the answer. To find it out, {}; to seek high values, use 'visited' in 'of'",
                    query.shown ? "put the range in 'of', with objective = \"probability\" "
                                  "and top = 1"
                    : yes_or_no ? "set objective = \"probability\" and top = 1"
                                : "set objective = \"information\""));
  }
  const std::size_t possible = of.type().kind == AnswerType::Kind::boolean ? 2
                               : of.type().kind == AnswerType::Kind::label ? of.type().labels.size()
                                                                           : 0;
  if (objective.top && possible > 0 && *objective.top >= static_cast<double>(possible)) {
    options.fail("top", fmt::format("there are only {} answers, so every route scores 1; use a "
                                    "smaller 'top'",
                                    possible));
  }
}

std::optional<std::pair<std::string, Site>> reading_left_out(const Query& query,
                                                             const Belief& prior,
                                                             const Names& sensed) {
  if (query.spread != Spread::wide || !needs_regression(prior)) {
    return std::nullopt;
  }
  const Domain& domain = *prior.domain();
  for (const std::string& name : sensed.all()) {
    const Attribute attribute{domain.attributes.index(name)};
    for (const Site site : all_sites(domain.sites.size())) {
      if (!query.of->reveals(attribute, site) && !prior.certain(attribute, site)) {
        return std::pair(name, site);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::span<const Option> query_options() {
  static const std::vector<Option> options{
      {.name = "of", .help = "an expression over a world and the route", .required = true},
      {.name = "objective",
       .help = "what to maximise; left out, value if `of` uses the route, otherwise information",
       .choices = {"value", "probability", "information"}},
      {.name = "within",
       .type = OptionType::any,
       .help = "with value: score the chance that the answer is in [low, high], or among labels"},
      {.name = "top",
       .type = OptionType::number,
       .help = "with value or probability: score the chance of this many largest, or likeliest, "
               "answers; for a continuous answer, of the likeliest set of this length",
       .above = 0,
       .most = 1e15},
      {.name = "best_share",
       .type = OptionType::number,
       .help = "average over only the best such share of outcomes",
       .fallback = 1.0,
       .above = 0,
       .most = 1},
      {.name = "until", .type = OptionType::number, .help = "stop as soon as the score gets here"},
      {.name = "minimise",
       .help = "with until: what to spend least of",
       .fallback = "moves",
       .choices = {"moves", "time", "energy"}},
      {.name = "rank_by",
       .help = "a gauge that ranks planners in place of \"score\", with - in front if less is "
               "better; left out, the scenario's choice for its own query"},
  };
  return options;
}

Query make_query(const Options& options, std::span<const ScenarioFunction> functions,
                 const Belief& prior) {
  const std::vector<Site> known = known_sites(prior);
  Query query{.of = compile_expression(options.text("of"), {*prior.domain(), functions, known},
                                       options.where("of"))};
  query.objective = read_objective(options, *query.of);
  check_well_formed(options, query.objective);
  query.spread = query.shown_spread = spread_of(*query.of, prior);
  if (options.has("within")) {
    query.shown = std::exchange(query.of, within(query.of, options.value("within")));
    query.spread = Spread::few;
  }
  check_answer_suits(options, query, prior);
  check_route_matters(options, query);
  if (query.spread == Spread::wide && prior.enumeration() == nullptr) {
    check_wide(options, query, prior);
  }
  return query;
}

bool holds_all_read(const Query& query, const Belief& prior, const Names& sensed) {
  return !reading_left_out(query, prior, sensed);
}

void check_holds_all_read(const Options& options, const Query& query, const Belief& prior,
                          const Names& sensed) {
  if (const auto left_out = reading_left_out(query, prior, sensed)) {
    const Domain& domain = *prior.domain();
    options.fail(
        "of",
        fmt::format("this answer has too many possible values to estimate what a reading of {} "
                    "at {} {} tells about it under this model; ask about all that is sensed, "
                    "as in {}, or about a summary such as mean() or count()",
                    in_quotes(left_out->first), domain.sites.noun(),
                    in_quotes(domain.sites[index(left_out->second)]), query_for(sensed.all())));
  }
}

std::string query_for(std::span<const std::string> attributes) {
  constexpr std::array words{"and",  "or",    "not",     "if",   "then",
                             "else", "where", "visited", "true", "false"};
  std::vector<std::string> names;
  for (const std::string& name : attributes) {
    const bool plain =
        std::ranges::count(words, name) == 0 &&
        std::ranges::all_of(name, [](unsigned char c) { return std::isalpha(c) != 0 || c == '_'; });
    names.push_back(plain ? name : fmt::format("`{}`", boost::replace_all_copy(name, "`", "``")));
  }
  return names.size() == 1 ? names.front() : fmt::format("({})", fmt::join(names, ", "));
}

}  // namespace sonde
