#include "sonde/analysis/report/chart.h"

#include <algorithm>
#include <cmath>

namespace sonde {
namespace {

bool fits(const Chart::Axis& axis, double value) {
  return std::isfinite(value) && (!axis.logarithmic || value > 0);
}

bool is_drawn(const Chart& chart, const Chart::Point& point) {
  return fits(chart.x, point.x) && fits(chart.y, point.y);
}

Value axis_data(const Chart::Axis& axis) {
  return Value::Map{{"title", axis.title},
                    {"logarithmic", axis.logarithmic},
                    {"categories", Value::List(axis.categories.begin(), axis.categories.end())}};
}

Value series_data(const Chart& chart, const Chart::Series& series) {
  Value::List points;
  for (const Chart::Point& point : series.points) {
    if (is_drawn(chart, point)) {
      const double low = fits(chart.y, point.low) ? point.low : Estimate::unknown;
      points.emplace_back(Value::List{point.x, point.y, low, point.high});
    }
  }
  using Mark = Chart::Mark;
  return Value::Map{{"name", series.name},
                    {"line", series.mark != Mark::points},
                    {"symbols", series.mark != Mark::line},
                    {"band", series.mark == Mark::line || series.mark == Mark::marked_line},
                    {"points", std::move(points)}};
}

}  // namespace

bool Chart::has_points() const {
  return std::ranges::any_of(panels, [&](const Panel& panel) {
    return std::ranges::any_of(panel.series, [&](const Series& series) {
      return std::ranges::any_of(series.points,
                                 [&](const Point& point) { return is_drawn(*this, point); });
    });
  });
}

Figure chart_figure(std::string name, const Chart& chart, std::string caption) {
  Value::List panels;
  for (const Chart::Panel& panel : chart.panels) {
    Value::List all;
    for (const Chart::Series& series : panel.series) {
      all.push_back(series_data(chart, series));
    }
    panels.emplace_back(Value::Map{{"title", panel.title}, {"series", std::move(all)}});
  }
  return {.name = std::move(name),
          .draw = "drawChart",
          .data = Value::Map{{"x", axis_data(chart.x)},
                             {"y", axis_data(chart.y)},
                             {"diagonal", chart.diagonal},
                             {"panels", std::move(panels)}},
          .caption = std::move(caption)};
}

}  // namespace sonde
