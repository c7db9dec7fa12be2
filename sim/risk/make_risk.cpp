#include "sonde/sim/risk/make_risk.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "sonde/sim/query/plain_value.h"
#include "sonde/sim/risk/bound_expression.h"
#include "sonde/sim/risk/ledger.h"

namespace sonde {
namespace {

/// By attribute, the values that the belief allows.
std::vector<ValueRange> ranges_of(const Belief& prior) {
  const Domain& domain = *prior.domain();
  std::vector<ValueRange> ranges(domain.attributes.size());
  for (std::uint32_t at = 0; at < ranges.size(); ++at) {
    ValueRange& range = ranges[at];
    if (domain.type(Attribute{at}) == ValueType::binary) {
      range = {0, 1};
    } else if (const Enumeration* all = prior.enumeration()) {
      std::swap(range.low, range.high);
      for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
        const Reals values = all->bank->reals(Attribute{at}, Site{site});
        all->cell.for_each([&](std::size_t world, double /*weight*/) {
          range = {std::min<double>(range.low, values[world]),
                   std::max<double>(range.high, values[world])};
        });
      }
    } else if (domain.traits[at].whole || domain.traits[at].never_negative) {
      range.low = 0;
    }
  }
  return ranges;
}

/// The proof that the bound holds needs both, and so does the safest finish.
void check_score_keeps_up(const Options& options, const Problem& problem) {
  const auto& [of, objective] = std::tie(problem.query.of, problem.query.objective);
  const Trend trend = of->trend(ranges_of(*problem.prior));
  const bool plain = is_plain_value(objective);
  if (plain && !trend.never_negative) {
    options.fail("bound",
                 "a bound that grows with reward needs a score that cannot be negative, and this "
                 "query's might be; clip what it adds up, as in sum(max(x, 0) where visited), or "
                 "use a constant bound");
  }
  if (of->uses_visited() &&
      !(plain ? trend.never_lowered
              : objective.kind == Objective::Kind::information && trend.only_extended)) {
    options.fail("bound",
                 "a bound that grows with reward needs a score that no move is expected to lower, "
                 "and this query's might fall; ask for a value that visits can only raise, as in "
                 "sum(max(x, 0) where visited), or leave `visited` out, or use a constant bound");
  }
}

}  // namespace

std::span<const Option> risk_options() {
  static const std::vector<Option> options{
      {.name = "bound",
       .type = OptionType::any,
       .help = "the allowed chance of losing the vehicle: a constant, or a concave, non-decreasing "
               "expression in the mean `reward`",
       .required = true},
      {.name = "rule",
       .help = "which reward justifies a mission's risk: what its moves were expected to gain, or "
               "only its own",
       .fallback = "shared",
       .choices = {"shared", "basic"}},
      {.name = "relax",
       .type = OptionType::number,
       .help = "missions may take this many times the bound; above 1, only `sonde calibrate` can "
               "show that it still holds",
       .fallback = 1.0,
       .above = 0}};
  return options;
}

RiskPolicy make_risk(const Options& options, const Problem& problem) {
  const Value& bound = options.value("bound");
  const auto* text = bound.as<std::string>();
  if (text == nullptr && bound.as<double>() == nullptr && bound.as<std::int64_t>() == nullptr) {
    options.fail("bound", "'bound' must be a number, or an expression such as \"0.03 * reward\"");
  }
  RiskPolicy policy{
      .bound = parse_bound(text != nullptr ? *text : spell(bound), options.where("bound")),
      .rule = options.text("rule") == "basic" ? RiskPolicy::Rule::basic : RiskPolicy::Rule::shared,
      .relax = options.number("relax")};
  if (!policy.bound.constant()) {
    if (!problem.plain) {
      options.fail("bound",
                   "a bound that grows with reward is kept only by one vehicle with one query, "
                   "whose readings all come at once; use a constant bound");
    }
    check_score_keeps_up(options, problem);
  }
  if (const Scenario& scenario = *problem.scenario; scenario.vehicle->dearest().risk > 0) {
    policy.finish = std::make_shared<const SafestFinish>(scenario.vehicle, scenario.start);
  }
  return policy;
}

void check_can_start(const Problem& problem, const Location& where) {
  if (!is_bounded(problem)) {
    return;
  }
  const Scenario& scenario = *problem.scenario;
  const RiskPolicy& policy = *problem.risk;
  Ledger ledger(problem);
  Arena arena;
  const std::span<const Move> moves = scenario.vehicle->moves(scenario.start, arena);
  if (moves.empty() || !ledger.admissible().empty()) {
    return;
  }
  const Move& safest = *std::ranges::min_element(
      moves, {}, [&](const Move& move) { return ledger.least_risk(move); });
  const double risk = ledger.least_risk(safest);
  const double reward = ledger.backing(safest);
  const bool constant = policy.bound.constant();
  throw InputError(
      where,
      fmt::format(
          "no first move is admissible under this risk bound. The safest way found to make the "
          "mission's moves starts with {}, and its risks sum to {:.4g}, {}.\n"
          "Raise the bound, {}or allow fewer or safer moves",
          in_quotes(scenario.places[index(safest.to)]), risk,
          risk >= 1
              ? "which no bound allows"
              : fmt::format("which needs a bound of {:.4g}; it is {:.4g}{}", risk / (1 - risk),
                            policy.relax * policy.share * policy.bound(reward),
                            constant ? ""
                                     : fmt::format(" at the reward of {:.4g} that can be "
                                                   "counted on by then",
                                                   reward)),
          policy.rule == RiskPolicy::Rule::basic && !constant ? "use rule = \"shared\", " : ""));
}

}  // namespace sonde
