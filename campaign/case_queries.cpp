// How CaseMaker makes what is asked, and the risk that it is worth.

#include <fmt/core.h>

#include <algorithm>

#include "sonde/campaign/study_cases.h"
#include "sonde/campaign/study_extras.h"
#include "sonde/sim/mission/rationed_vehicle.h"
#include "sonde/sim/query/make_query.h"
#include "sonde/sim/risk/make_risk.h"

namespace sonde {

void CaseMaker::add_queries(const Value& study, Making& made) {
  std::vector<Options> queries{check(query_options(), *study.find("query"))};
  made.resolved.set("query", queries.front().resolved());
  made.operation.phases.resize(1);
  Value::List resolved;
  for (const Value& table : tables_of(study, "next_query")) {
    const bool settles = queries.back().has("until");
    const Options& options = queries.emplace_back(check(next_query_options(), table));
    if (queries.size() > most_queries) {
      options.fail("of", fmt::format("the study is over the limit of {} queries", most_queries));
    }
    made.operation.phases.push_back(read_phase(options, settles));
    resolved.push_back(options.resolved());
  }
  if (!resolved.empty()) {
    made.resolved.set("next_query", std::move(resolved));
  }
  for (Operation::Phase& phase : made.operation.phases) {
    phase.vehicles.resize(made.fleet.size());
  }

  const Scenario& scenario = *made.scenario();
  const auto functions = all_functions(registry_, scenario, *made.prior->domain());
  for (std::size_t phase = 0; const Options& options : queries) {
    const Query query = make_query(options, functions, *made.prior);
    check_holds_all_read(options, query, *made.prior, scenario.domain->attributes);
    for (std::size_t vehicle = 0; Problem & problem : made.operation.phases[phase++].vehicles) {
      problem = {.scenario = made.fleet[vehicle++].scenario,
                 .prior = made.prior,
                 .query = query,
                 .plain = made.operation.plain()};
      check_query_suits(options, problem);
    }
  }
  double longest_s = 0;
  for (const Making::Member& member : made.fleet) {
    longest_s = std::max(longest_s, longest_time(*member.scenario, member.mission));
  }
  check_changes_come(queries, made.operation, longest_s);
}

// Each vehicle that can be lost has an equal share of the bound.
void CaseMaker::add_risk(const Value& given, Making& made) {
  const Options options = check(risk_options(), given);
  made.resolved.set("risk", options.resolved());
  const auto at_risk = std::ranges::count_if(made.fleet, &Making::Member::at_risk);
  if (at_risk == 0) {
    made.warnings.emplace_back("no move of this scenario has any risk, so [risk] forbids nothing.");
  }
  for (std::size_t vehicle = 0; vehicle < made.fleet.size(); ++vehicle) {
    RiskPolicy policy = make_risk(options, made.operation.phases.front().vehicles[vehicle]);
    policy.share = 1 / std::max(static_cast<double>(at_risk), 1.0);
    for (Operation::Phase& phase : made.operation.phases) {
      phase.vehicles[vehicle].risk = policy;
    }
  }
}

}  // namespace sonde
