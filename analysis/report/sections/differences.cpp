#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sonde/analysis/report/interval_chart.h"
#include "sonde/analysis/report/sections.h"
#include "sonde/analysis/report/sections/common.h"
#include "sonde/analysis/summary_tables.h"

namespace sonde {
namespace {

/// With more planners than this, only the leader's pairs are shown.
constexpr std::size_t most_planners_in_full = 5;

/// The pairs to show, each turned so that `a` is ahead, in the order of the planners' merits.
std::vector<PairSummary> shown_pairs(const Summary& summary, std::size_t case_index) {
  const double sign = summary.cases[case_index].aim.sign();
  const std::span<const PlannerSummary> planners = summary.planners_in(case_index);
  std::map<std::string, std::pair<double, std::size_t>> ranks;
  for (const PlannerSummary& planner : planners) {
    ranks[planner.name] = {-sign * planner.merit.mean, ranks.size()};
  }
  std::vector<PairSummary> pairs;
  for (PairSummary pair : summary.pairs_in(case_index)) {
    if (std::isnan(pair.merit_difference.mean)) {
      continue;
    }
    if (ranks[pair.b] < ranks[pair.a]) {
      pair = pair.reversed();
    }
    pairs.push_back(std::move(pair));
  }
  std::ranges::sort(
      pairs, {}, [&](const PairSummary& pair) { return std::pair(ranks[pair.a], ranks[pair.b]); });
  if (planners.size() > most_planners_in_full && !pairs.empty()) {
    std::erase_if(pairs, [leader = pairs.front().a](const auto& pair) { return pair.a != leader; });
  }
  return pairs;
}

}  // namespace

Section differences_section(const Summary& summary) {
  IntervalChart chart{.axis_title = "Difference in " + merit_label(summary), .zero_line = true};
  bool any = false;
  for (std::size_t index = 0; index < summary.cases.size(); ++index) {
    IntervalChart::Panel panel{.title = summary.cases[index].label()};
    for (const PairSummary& pair : shown_pairs(summary, index)) {
      panel.rows.push_back(
          {pair.a + " − " + pair.b, pair.winner_name().value_or(""), pair.merit_difference});
      any = true;
    }
    chart.panels.push_back(std::move(panel));
  }
  if (!any) {
    return {};
  }
  const std::string caption = fmt::format(
      "{}, {}. The intervals are widened so that those of all {} hold together at "
      "95%. One that misses zero shows a winner, and takes its colour; the rest are grey.{}",
      summary.planners_in(0).size() > most_planners_in_full ? "The leader less each other planner"
                                                            : "One planner less another",
      summary.pairing(), summary.cases.size() > 1 ? "pairs in all cases" : "pairs",
      direction_note(summary));
  Section section{"Paired differences", {interval_figure("differences", chart, caption)}};
  add_case_tables(section, summary, [&](std::size_t index) {
    return pair_table(shown_pairs(summary, index), summary.planners_in(index), summary.pairing());
  });
  return section;
}

}  // namespace sonde
