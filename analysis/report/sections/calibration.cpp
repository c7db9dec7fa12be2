#include <fmt/core.h>

#include "sonde/analysis/number_text.h"
#include "sonde/analysis/report/sections.h"
#include "sonde/analysis/report/sections/common.h"
#include "sonde/analysis/summary_tables.h"

namespace sonde {
namespace {

/// The interval of a smaller group spans most of the figure, and would hide the rest.
constexpr std::uint64_t fewest_trials_drawn = 10;

PageTable claims_table(const Summary& summary) {
  PageTable table{
      .headings = {"Case", "Planner", "Claim", "Trials", "Stated", "Observed", "95% interval"},
      .text_columns = 3,
      .grouped = true};
  for (const PlannerSummary& planner : summary.planners) {
    const auto add = [&](const char* claim, const Claims& claims) {
      if (claims.observed.count > 0) {
        table.rows.push_back({summary.cases[planner.case_index].label(), planner.name, claim,
                              std::to_string(claims.observed.count), fixed_text(claims.stated, 3),
                              fixed_text(claims.observed.mean, 3),
                              interval_text(claims.observed, 3)});
      }
    };
    add("The answer is right", planner.calibration.answers);
    add("The interval holds the truth", planner.calibration.intervals);
  }
  return table;
}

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
  if (const PageTable table = claims_table(summary); !table.rows.empty()) {
    section.parts.emplace_back(table);
  }
  if (const std::string note = left_out_note(summary.planners); !note.empty()) {
    section.parts.emplace_back(Paragraph{note});
  }
  return section;
}

}  // namespace sonde
