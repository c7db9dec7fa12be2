#include "sonde/analysis/report/sections.h"
#include "sonde/analysis/report/sections/common.h"

namespace sonde {

Section progress_section(const Summary& summary, std::span<const ScoreCurve> curves) {
  Chart chart{.x = {"Moves"}, .y = {"Mean score"}, .panels = case_panels(summary)};
  bool moved = false;
  for (const ScoreCurve& curve : curves) {
    Chart::Series series{.name = curve.name, .mark = Chart::Mark::marked_line};
    for (std::size_t step = 0; step < curve.steps.size(); ++step) {
      series.points.push_back(point_at(static_cast<double>(step), curve.steps[step]));
    }
    moved = moved || curve.steps.size() > 1;
    chart.panels[curve.case_index].series.push_back(std::move(series));
  }
  return chart_section("Score against moves", "progress", moved ? chart : Chart(),
                       "The mean score had each mission stopped after that many moves, with a 95% "
                       "band. A mission that ends early keeps its last score.");
}

}  // namespace sonde
