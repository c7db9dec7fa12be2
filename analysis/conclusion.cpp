#include "sonde/analysis/conclusion.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "sonde/analysis/number_text.h"
#include "sonde/analysis/risk_text.h"

namespace sonde {
namespace {

/// "a", "a and b", "a, b and c".
std::string joined_by_and(const std::vector<std::string>& items) {
  return items.size() == 1
             ? items.front()
             : fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "),
                           items.back());
}

/// How far from 0 the interval reaches.
double reach(const Estimate& difference) {
  return std::max(std::abs(difference.low), std::abs(difference.high));
}

/// The planner with the best merit in a case, and how it stands against those on the same worlds.
struct Standing {
  struct Rival {
    const PlannerSummary* planner = nullptr;
    Estimate lead;  ///< Of the leader over this one: positive if the leader is better.
  };

  const PlannerSummary* leader = nullptr;  ///< Null if nobody has a merit.
  std::vector<Rival> beaten;               ///< The closest first.
  std::vector<Rival> level;                ///< Those that it is not shown to beat.
  std::vector<PairSummary> open_pairs;     ///< One for each of `level`.
  std::size_t unpaired = 0;

  [[nodiscard]] bool outright() const { return !beaten.empty() && level.empty() && unpaired == 0; }
};

const PlannerSummary* leader_among(std::span<const PlannerSummary> planners, double sign) {
  const PlannerSummary* leader = nullptr;
  for (const PlannerSummary& planner : planners) {
    if (planner.merit.count > 0 &&
        (leader == nullptr || sign * planner.merit.mean > sign * leader->merit.mean)) {
      leader = &planner;
    }
  }
  return leader;
}

Standing standing_in(const Summary& summary, std::size_t case_index) {
  const double sign = summary.cases[case_index].aim.sign();
  const std::span<const PlannerSummary> planners = summary.planners_in(case_index);
  Standing standing{.leader = leader_among(planners, sign)};
  if (standing.leader == nullptr) {
    return standing;
  }
  for (const PairSummary& pair : summary.pairs_in(case_index)) {
    const bool first = pair.a == standing.leader->name;
    if ((first || pair.b == standing.leader->name) && pair.merit_difference.count > 0) {
      const bool won = pair.winner == (first ? PairSummary::Winner::a : PairSummary::Winner::b);
      if (!won) {
        standing.open_pairs.push_back(pair);
      }
      (won ? standing.beaten : standing.level)
          .push_back({&*std::ranges::find(planners, first ? pair.b : pair.a, &PlannerSummary::name),
                      pair.merit_difference.times(first ? sign : -sign)});
    }
  }
  std::ranges::stable_sort(standing.beaten, {}, [](const auto& rival) { return rival.lead.mean; });
  standing.unpaired = planners.size() - 1 - standing.beaten.size() - standing.level.size();
  return standing;
}

std::string names_of(const std::vector<Standing::Rival>& rivals) {
  std::vector<std::string> names;
  names.reserve(rivals.size());
  for (const Standing::Rival& rival : rivals) {
    names.push_back(rival.planner->name);
  }
  return joined_by_and(names);
}

std::string with_interval(const Estimate& estimate) {
  if (std::isnan(estimate.low)) {
    return brief_text(estimate.mean) + (estimate.se == 0 ? " in every trial" : "");
  }
  return fmt::format("{} (95% interval {} to {})", brief_text(estimate.mean),
                     brief_text(estimate.low), brief_text(estimate.high));
}

std::string cpu_clause(double ours_s, double theirs_s) {
  return std::isnan(ours_s + theirs_s)
             ? ""
             : fmt::format(", at {} ms of CPU a move against {}", brief_text(1000 * ours_s),
                           brief_text(1000 * theirs_s));
}

std::string ruled_out(std::span<const PairSummary> pairs) {
  double largest = 0;
  bool always_tied = true;
  bool bounded = true;
  for (const PairSummary& pair : pairs) {
    always_tied = always_tied && pair.ties > 0 && pair.wins + pair.losses == 0;
    bounded = bounded && !std::isnan(pair.merit_difference.low);
    largest = std::max(largest, reach(pair.merit_difference));
  }
  return std::string(always_tied ? ", with a tie in every trial" : "") +
         (bounded ? fmt::format(", and any above {} is ruled out", brief_text(largest)) : "");
}

std::string of_one_case(const Summary& summary) {
  const Standing standing = standing_in(summary, 0);
  const std::string merit = summary.cases.front().aim.merit_name();
  const PlannerSummary& leader = *standing.leader;
  std::string text;
  if (!standing.level.empty()) {
    text = fmt::format("No difference in {} is shown between {} and {}{}{}", merit, leader.name,
                       standing.level.size() > 1 ? "any of " : "", names_of(standing.level),
                       ruled_out(standing.open_pairs));
  }
  if (!standing.beaten.empty()) {
    const auto& [closest, lead] = standing.beaten.front();
    const std::vector<Standing::Rival> others(standing.beaten.begin() + 1, standing.beaten.end());
    text += fmt::format("{}{} beats {} by {} in {}{}{}", text.empty() ? "" : "; ", leader.name,
                        closest->name, with_interval(lead), merit,
                        cpu_clause(leader.cpu_seconds_per_move, closest->cpu_seconds_per_move),
                        others.empty() ? "" : ", and " + names_of(others) + " by more");
  }
  if (text.empty()) {
    text = fmt::format("The {}{} is {}, for {}", standing.unpaired > 0 ? "best " : "", merit,
                       with_interval(leader.merit), leader.name);
  }
  return standing.unpaired == 0
             ? text
             : fmt::format("{}; {} shares no scored worlds with {} other planner{}", text,
                           leader.name, standing.unpaired, standing.unpaired == 1 ? "" : "s");
}

/// The least and greatest of some numbers: "0.1 to 0.3".
std::string span_text(const std::vector<double>& numbers) {
  const auto [least, most] = std::ranges::minmax(numbers);
  return brief_text(least) +
         (brief_text(least) == brief_text(most) ? "" : " to " + brief_text(most));
}

std::string of_several_cases(const Summary& summary) {
  const std::size_t cases = summary.cases.size();
  const std::string merit = common_merit(summary);
  std::map<std::string, std::vector<Standing>> wins;
  std::vector<double> best_merits;
  for (std::size_t index = 0; index < cases; ++index) {
    const Standing standing = standing_in(summary, index);
    if (standing.leader != nullptr) {
      best_merits.push_back(standing.leader->merit.mean);
    }
    if (standing.outright()) {
      wins[standing.leader->name].push_back(standing);
    }
  }
  if (summary.pairs.empty()) {
    return fmt::format("No two planners share worlds, and over {} cases the best {} is {}", cases,
                       merit, span_text(best_merits));
  }
  const auto differing = std::ranges::count_if(summary.pairs, [](const PairSummary& pair) {
    return pair.winner != PairSummary::Winner::neither;
  });
  if (differing == 0) {
    return fmt::format("No difference in {} is shown in any of {} cases{}", merit, cases,
                       ruled_out(summary.pairs));
  }
  if (wins.empty()) {
    return fmt::format(
        "No planner beats all the others in any of {} cases, though {} of {} pairs "
        "differ in {}",
        cases, differing, summary.pairs.size(), merit);
  }

  std::vector<std::string> clauses;
  std::size_t open = cases;
  for (const auto& [name, won] : wins) {
    std::vector<double> leads;
    double ours_s = 0;
    double theirs_s = 0;
    for (const Standing& standing : won) {
      const auto& [closest, lead] = standing.beaten.front();
      leads.push_back(lead.mean);
      ours_s += standing.leader->cpu_seconds_per_move / static_cast<double>(won.size());
      theirs_s += closest->cpu_seconds_per_move / static_cast<double>(won.size());
    }
    open -= won.size();
    clauses.push_back(fmt::format("{} wins {} of {} cases, by {} in {} over the next best{}", name,
                                  won.size(), cases, span_text(leads), merit,
                                  cpu_clause(ours_s, theirs_s)));
  }
  if (open > 0) {
    clauses.push_back(fmt::format("in the other{} no planner is shown to beat all the rest",
                                  open == 1 ? "" : fmt::format(" {}", open)));
  }
  return fmt::to_string(fmt::join(clauses, "; "));
}

/// A cost under `until` reads as the cost of getting there, which it is only in part if some miss.
std::string misses(const Summary& summary) {
  double missed = 0;
  std::uint64_t missions = 0;
  for (const PlannerSummary& planner : summary.planners) {
    if (const Estimate& reached = planner.reached; reached.count > 0) {
      missed += (1 - reached.mean) * static_cast<double>(reached.count);
      missions += reached.count;
    }
  }
  return missed == 0
             ? ""
             : fmt::format("; {:.0f} of {} missions missed the threshold, and are charged for it",
                           missed, missions);
}

std::string caveats(const Summary& summary) {
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> failed_of_all;
  for (const PlannerSummary& planner : summary.planners) {
    failed_of_all[planner.name].first += planner.errors;
    failed_of_all[planner.name].second += planner.trials;
  }
  std::vector<std::string> failures;
  for (const auto& [name, counts] : failed_of_all) {
    if (counts.first > 0) {
      failures.push_back(fmt::format("{} of {} missions of {}", counts.first, counts.second, name));
    }
  }
  const bool gauged = !summary.pairs.empty() && !summary.pairs.front().gauges.empty() &&
                      summary.cases[summary.pairs.front().case_index].aim.rank_by.empty();
  return (failures.empty() ? "" : "; " + joined_by_and(failures) + " ended in an error") +
         (gauged ? "; the gauges may rank the planners otherwise" : "") +
         (std::ranges::all_of(summary.files, &FileSummary::complete) ? ""
                                                                     : "; the run is unfinished");
}

}  // namespace

std::string common_merit(const Summary& summary) {
  const std::string first = summary.cases.front().aim.merit_name();
  const auto same = [&](const CaseSummary& one) { return one.aim.merit_name() == first; };
  return std::ranges::all_of(summary.cases, same) ? first : "what each case ranks by";
}

std::string conclusion(const Summary& summary) {
  const bool scored = std::ranges::any_of(
      summary.planners, [](const PlannerSummary& planner) { return planner.merit.count > 0; });
  const Aim& aim = summary.cases.front().aim;
  const std::string finding =
      !scored ? "No mission has a " + (aim.rank_by.empty() ? "score" : aim.gauge())
      : summary.cases.size() == 1 ? of_one_case(summary)
                                  : of_several_cases(summary);
  const std::string violation = violation_sentence(summary);
  return (violation.empty() ? "" : violation + ". ") + finding + (scored ? misses(summary) : "") +
         risk_clause(summary) + caveats(summary) + '.';
}

}  // namespace sonde
