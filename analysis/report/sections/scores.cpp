#include <fmt/core.h>

#include <algorithm>

#include "sonde/analysis/report/interval_chart.h"
#include "sonde/analysis/report/sections.h"
#include "sonde/analysis/report/sections/common.h"
#include "sonde/analysis/summary_tables.h"

namespace sonde {
namespace {

Figure scores_figure(const Summary& summary) {
  IntervalChart chart{.axis_title = merit_title(summary)};
  for (const CaseSummary& one : summary.cases) {
    chart.panels.push_back({.title = one.label()});
  }
  for (const PlannerSummary& planner : summary.planners) {
    chart.panels[planner.case_index].rows.push_back({planner.name, planner.name, planner.merit});
  }
  std::string caption = fmt::format("Each planner's {}, with its 95% interval.{}",
                                    merit_label(summary), direction_note(summary));
  if (!summary.pairs.empty()) {
    caption +=
        " Intervals may overlap though one planner is reliably better, because planners are "
        "compared " +
        summary.pairing() + ".";
  }
  return interval_figure("scores", chart, caption);
}

}  // namespace

Section scores_section(const Summary& summary) {
  Section section{.title = "Scores"};
  const std::string query = summary.cases.front().aim.query_text();
  const auto asks_it = [&](const CaseSummary& one) { return one.aim.query_text() == query; };
  if (!query.empty() && std::ranges::all_of(summary.cases, asks_it)) {
    section.parts.emplace_back(Paragraph{"The query: " + query + "."});
  }
  if (std::ranges::any_of(summary.cases,
                          [](const auto& one) { return one.aim.until.has_value(); })) {
    section.parts.emplace_back(
        Paragraph{"A mission that misses the threshold is charged all of its allowed moves, and a "
                  "little more for its shortfall."});
  }
  if (std::ranges::any_of(summary.planners, [](const auto& one) { return one.merit.count > 0; })) {
    section.parts.emplace_back(scores_figure(summary));
  }
  add_case_tables(section, summary, [&](std::size_t index) {
    return planner_table(summary.planners_in(index), summary.cases[index].aim);
  });
  return section;
}

}  // namespace sonde
