#pragma once

#include <string>
#include <vector>

#include "sonde/analysis/estimate.h"
#include "sonde/analysis/report/page.h"

namespace sonde {

/// Lines, bands and points on two axes.
///
///     Chart{.x = {"Depth (m)"}, .y = {"Cover"}, .panels = {{.series = {fit, readings}}}}
struct Chart {
  struct Axis {
    std::string title;
    bool logarithmic = false;             ///< Points at or below zero are then left out.
    std::vector<std::string> categories;  ///< For x only. If there are any, x is an index of them.
  };

  struct Point {
    double x = 0;
    double y = 0;                    ///< A point whose x or y is unknown is left out.
    double low = Estimate::unknown;  ///< With `high`, an interval for y.
    double high = Estimate::unknown;
  };

  enum class Mark {
    points,         ///< Intervals are bars.
    joined_points,  ///< The same, with a line through them.
    line,           ///< Intervals are a band.
    marked_line,    ///< The same, with a few symbols along it.
  };

  struct Series {
    std::string name;  ///< A planner's name gives it that planner's colour and symbol.
    Mark mark = Mark::points;
    std::vector<Point> points;
  };

  struct Panel {
    std::string title;
    std::vector<Series> series;
  };

  Axis x;
  Axis y;
  bool diagonal = false;      ///< Both axes run from 0 to 1, and y = x is drawn.
  std::vector<Panel> panels;  ///< A few are shown together, and more are chosen from a menu.

  /// Whether any point would be drawn.
  [[nodiscard]] bool has_points() const;
};

[[nodiscard]] inline Chart::Point point_at(double x, const Estimate& y) {
  return {.x = x, .y = y.mean, .low = y.low, .high = y.high};
}

[[nodiscard]] Figure chart_figure(std::string name, const Chart& chart, std::string caption);

}  // namespace sonde
