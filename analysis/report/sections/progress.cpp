#include <algorithm>

#include "sonde/analysis/report/sections.h"
#include "sonde/analysis/report/sections/common.h"
#include "sonde/analysis/summary_tables.h"

namespace sonde {
namespace {

/// With no points if no mission moved. A long curve keeps evenly spaced points, and its last.
Chart curves_chart(const Summary& summary, std::span<const ScoreCurve> curves, std::string title) {
  constexpr std::size_t most_points = 200;
  Chart chart{.x = {"Moves"}, .y = {std::move(title)}, .panels = case_panels(summary)};
  bool moved = false;
  for (const ScoreCurve& curve : curves) {
    Chart::Series series{.name = curve.name, .mark = Chart::Mark::marked_line};
    const std::size_t stride = curve.steps.size() / most_points + 1;
    for (std::size_t step = 0; step < curve.steps.size(); ++step) {
      if (curve.steps[step].count > 0 && (step % stride == 0 || step + 1 == curve.steps.size())) {
        series.points.push_back(point_at(static_cast<double>(step), curve.steps[step]));
      }
    }
    moved = moved || curve.steps.size() > 1;
    chart.panels[curve.case_index].series.push_back(std::move(series));
  }
  return moved ? chart : Chart();
}

}  // namespace

Section progress_section(const Summary& summary, std::span<const ScoreCurve> curves) {
  return chart_section("Score against moves", "progress",
                       curves_chart(summary, curves, "Mean score" + score_unit_note(summary)),
                       "The mean score had each mission stopped after that many moves, with a 95% "
                       "band. A mission that ends early keeps its last score.");
}

Section gauges_section(const Summary& summary, const ResultsReader& results) {
  Section section{.title = "Against the truth"};
  for (const std::string& column : gauge_columns(results.table("trials"))) {
    const std::string words = column_in_words(column);
    const Chart chart = curves_chart(summary, score_curves(results, column), "Mean " + words);
    if (chart.has_points()) {
      section.parts.emplace_back(
          chart_figure(column, chart,
                       "The mean " + words +
                           " after each move, with a 95% band, over the missions that have one."));
    }
  }
  add_case_tables(section, summary, [&](std::size_t index) {
    return gauge_table(summary.planners_in(index), summary.pairs_in(index));
  });
  return section;
}

}  // namespace sonde
