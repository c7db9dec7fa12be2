#pragma once

#include <array>
#include <string>
#include <vector>

#include "sonde/analysis/estimate.h"
#include "sonde/analysis/report/page.h"

namespace sonde {

/// Estimates with their intervals, one to a row.
struct IntervalChart {
  struct Row {
    std::string label;
    std::string planner;  ///< Whose colour and symbol it takes, if anyone's.
    Estimate estimate;
    Estimate reference;  ///< Drawn hollow beneath it, if there is one.
  };

  struct Panel {
    std::string title;
    std::vector<Row> rows;
  };

  std::string axis_title;
  bool zero_line = false;
  bool logarithmic = false;        ///< Only if every value and end of an interval is positive.
  std::array<std::string, 2> key;  ///< What estimates and references are called.
  std::vector<Panel> panels;       ///< A few are shown together, and more are chosen from a menu.
};

[[nodiscard]] Figure interval_figure(std::string name, const IntervalChart& chart,
                                     std::string caption);

}  // namespace sonde
