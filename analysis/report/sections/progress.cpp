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

/// Results hold no range for a gauge, so this goes by its name, unless its means belie that.
bool is_share_gauge(const std::string& name, std::span<const ScoreCurve> curves) {
  const auto strays = [](const ScoreCurve& curve) {
    return std::ranges::any_of(curve.steps,
                               [](const Estimate& step) { return step.mean < 0 || step.mean > 1; });
  };
  return (name == "accuracy" || name == "precision" || name == "recall") &&
         std::ranges::none_of(curves, strays);
}

/// The true mean is within 0 and 1, so an interval that is cut to them holds it just as often.
void cut_bands_to_shares(std::span<ScoreCurve> curves) {
  for (ScoreCurve& curve : curves) {
    for (Estimate& step : curve.steps) {
      step.low = std::clamp(step.low, 0.0, 1.0);
      step.high = std::clamp(step.high, 0.0, 1.0);
    }
  }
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
    std::vector<ScoreCurve> curves = score_curves(results, column);
    if (is_share_gauge(column, curves)) {
      cut_bands_to_shares(curves);
    }
    const Chart chart = curves_chart(summary, curves, "Mean " + words);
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
