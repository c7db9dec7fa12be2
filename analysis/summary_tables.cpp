#include "sonde/analysis/summary_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sonde/analysis/number_text.h"

namespace sonde {
namespace {

constexpr TextTable::Align left = TextTable::Align::left;

/// Empty if there were no values, so that a column of no use is left out.
std::string if_any(const Estimate& estimate, const std::string& text) {
  return estimate.count == 0 ? "" : text;
}

/// Four, or more for merits that are too small to show in so few.
int table_decimals(std::span<const PlannerSummary> planners) {
  return std::max(4, merit_decimals(planners));
}

std::string merit_heading(const Aim& aim) {
  const std::string value = aim.until ? "cost" : aim.rank_by.empty() ? "score" : aim.gauge();
  return aim.best_share == 1 ? value : fmt::format("{}, best {:g}%", value, 100 * aim.best_share);
}

}  // namespace

TextTable planner_table(std::span<const PlannerSummary> planners, const Aim& aim) {
  TextTable table({{"planner", left},
                   {"trials"},
                   {"errors"},
                   {merit_heading(aim)},
                   {"se"},
                   {"95% interval"},
                   {"reached"},
                   {"mean score"},
                   {"expected"},
                   {"regret"},
                   {"se"},
                   {"moves"},
                   {"CPU ms/move"}});
  const int decimals = table_decimals(planners);
  for (const PlannerSummary& planner : planners) {
    table.add({planner.name, fmt::to_string(planner.trials), fmt::to_string(planner.errors),
               fixed_text(planner.merit.mean, decimals), fixed_text(planner.merit.se, decimals),
               interval_text(planner.merit, decimals),
               if_any(planner.reached, fixed_text(planner.reached.mean, 4)),
               aim.ranks_by_mean_score() ? "" : fixed_text(planner.score.mean, 4),
               if_any(planner.expected,
                      fixed_text((aim.until ? -1 : 1) * planner.expected.mean, decimals + 2)),
               if_any(planner.regret, fixed_text(planner.regret.mean, decimals)),
               if_any(planner.regret, fixed_text(planner.regret.se, decimals)),
               fixed_text(planner.moves.mean, 2),
               fixed_text(1000 * planner.cpu_seconds_per_move, 4)});
  }
  return table;
}

// Gauge by gauge: each planner, and then the first less each other.
TextTable gauge_table(std::span<const PlannerSummary> planners,
                      std::span<const PairSummary> pairs) {
  std::multimap<std::string, std::pair<std::string, Estimate>> rows;
  for (const PlannerSummary& planner : planners) {
    for (const auto& [name, estimate] : planner.gauges) {
      rows.insert({name, {planner.name, estimate}});
    }
  }
  for (const PairSummary& pair : pairs) {
    for (const auto& [name, estimate] : pair.gauges) {
      if (pair.a == planners.front().name) {
        rows.insert({name, {pair.a + " - " + pair.b, estimate}});
      }
    }
  }
  TextTable table(
      {{"at the end", left}, {"planner", left}, {"trials"}, {"mean"}, {"se"}, {"95% interval"}});
  for (const auto& [name, row] : rows) {
    const auto& [who, estimate] = row;
    table.add({name, who, fmt::to_string(estimate.count), fixed_text(estimate.mean, 4),
               fixed_text(estimate.se, 4), interval_text(estimate, 4)});
  }
  return table;
}

TextTable pair_table(std::span<const PairSummary> pairs, std::span<const PlannerSummary> planners,
                     const std::string& pairing) {
  TextTable table({{pairing, left},
                   {"difference"},
                   {"se"},
                   {"95% interval"},
                   {"t"},
                   {"adjusted p"},
                   {"wins/ties/losses"},
                   {"better", left}});
  const int decimals = table_decimals(planners);
  for (const PairSummary& pair : pairs) {
    const Estimate& difference = pair.merit_difference;
    table.add({pair.a + " - " + pair.b, fixed_text(difference.mean, decimals),
               fixed_text(difference.se, decimals), interval_text(difference, decimals),
               std::abs(pair.t) < 1e6 ? fixed_text(pair.t, 2) : "-", p_text(pair.adjusted_p_value),
               fmt::format("{}/{}/{}", pair.wins, pair.ties, pair.losses),
               pair.winner_name().value_or("not shown")});
  }
  return table;
}

TextTable ending_table(std::span<const PlannerSummary> planners) {
  TextTable table(
      {{"planner", left}, {"ending", left}, {"trials"}, {"mean moves"}, {"fewest"}, {"most"}});
  const auto uneventful = [](const PlannerSummary& planner) {
    return planner.endings.size() == 1 && planner.endings.contains("moves");
  };
  if (std::ranges::all_of(planners, uneventful)) {
    return table;
  }
  for (const PlannerSummary& planner : planners) {
    for (const auto& [ending, lengths] : planner.endings) {
      table.add({planner.name, ending, fmt::to_string(lengths.trials()),
                 fixed_text(lengths.mean_moves(), 2),
                 fmt::to_string(lengths.trials_by_moves.begin()->first),
                 fmt::to_string(lengths.trials_by_moves.rbegin()->first)});
    }
  }
  return table;
}

TextTable calibration_table(std::span<const PlannerSummary> planners) {
  TextTable table(
      {{"planner", left}, {"claim", left}, {"trials"}, {"stated"}, {"observed"}, {"95% interval"}});
  for (const PlannerSummary& planner : planners) {
    const Calibration& calibration = planner.calibration;
    for (const auto& [claim, claims] : {std::pair{"answer is right", calibration.answers},
                                        {"90% interval holds", calibration.intervals}}) {
      if (claims.observed.count > 0) {
        table.add({planner.name, claim, fmt::to_string(claims.observed.count),
                   fixed_text(claims.stated, 4), fixed_text(claims.observed.mean, 4),
                   interval_text(claims.observed, 4)});
      }
    }
  }
  return table;
}

std::string left_out_note(std::span<const PlannerSummary> planners) {
  std::uint64_t left_out = 0;
  std::uint64_t missions = 0;
  for (const PlannerSummary& planner : planners) {
    left_out += planner.calibration.left_out;
    missions += planner.trials;
  }
  return left_out == 0 ? ""
                       : fmt::format(
                             "Calibration leaves out {} of {} missions, which have no true "
                             "answer or state no chance.",
                             left_out, missions);
}

}  // namespace sonde
