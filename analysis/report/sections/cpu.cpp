#include "sonde/analysis/report/sections.h"
#include "sonde/analysis/report/sections/common.h"

namespace sonde {

Section cpu_section(const Summary& summary) {
  if (summary.planners_in(0).size() < 2) {
    return {};
  }
  Chart chart{.x = {.title = "CPU time a move (ms, logarithmic)", .logarithmic = true},
              .y = {merit_title(summary)},
              .panels = case_panels(summary)};
  for (const PlannerSummary& planner : summary.planners) {
    chart.panels[planner.case_index].series.push_back(
        {.name = planner.name,
         .points = {point_at(1000 * planner.cpu_seconds_per_move, planner.merit)}});
  }
  return chart_section("Score against CPU time", "cpu", chart,
                       "What each planner achieves, with its 95% interval, against its CPU time on "
                       "all threads. Further left is cheaper." +
                           direction_note(summary));
}

}  // namespace sonde
