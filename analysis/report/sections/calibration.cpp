#include <fmt/core.h>

#include "sonde/analysis/report/sections.h"
#include "sonde/analysis/report/sections/common.h"
#include "sonde/analysis/summary_tables.h"

namespace sonde {
namespace {

/// The interval of a smaller group spans most of the figure, and would hide the rest.
constexpr std::uint64_t fewest_trials_drawn = 10;

}  // namespace

Section calibration_section(const Summary& summary) {
  Chart chart{.x = {"Stated chance of being right"},
              .y = {"Share that were right"},
              .diagonal = true,
              .panels = case_panels(summary)};
  for (const PlannerSummary& planner : summary.planners) {
    Chart::Series series{.name = planner.name};
    for (const Claims& bin : planner.calibration.bins) {
      if (bin.observed.count >= fewest_trials_drawn) {
        series.points.push_back(point_at(bin.stated, bin.observed));
      }
    }
    chart.panels[planner.case_index].series.push_back(std::move(series));
  }
  Section section = chart_section(
      "Calibration", "calibration", chart,
      fmt::format(
          "How often the final answer was right, with 95% intervals, for trials grouped by "
          "how sure the belief was. Honest beliefs lie on the diagonal, and overconfident ones "
          "below it. Groups of under {} trials are not drawn.",
          fewest_trials_drawn));
  add_case_tables(section, summary,
                  [&](std::size_t index) { return calibration_table(summary.planners_in(index)); });
  if (const std::string note = left_out_note(summary.planners); !note.empty()) {
    section.parts.emplace_back(Paragraph{note});
  }
  return section;
}

}  // namespace sonde
