#include "sonde/analysis/report/interval_chart.h"

namespace sonde {
namespace {

Value estimate_data(const Estimate& estimate) {
  return Value::List{estimate.mean, estimate.low, estimate.high};
}

}  // namespace

Figure interval_figure(std::string name, const IntervalChart& chart, std::string caption) {
  Value::List panels;
  for (const IntervalChart::Panel& panel : chart.panels) {
    Value::List rows;
    for (const IntervalChart::Row& row : panel.rows) {
      rows.emplace_back(Value::Map{{"label", row.label},
                                   {"planner", row.planner},
                                   {"estimate", estimate_data(row.estimate)},
                                   {"reference", estimate_data(row.reference)}});
    }
    panels.emplace_back(Value::Map{{"title", panel.title}, {"rows", std::move(rows)}});
  }
  return {.name = std::move(name),
          .draw = "drawIntervals",
          .data = Value::Map{{"axisTitle", chart.axis_title},
                             {"zeroLine", chart.zero_line},
                             {"logarithmic", chart.logarithmic},
                             {"key", Value::List(chart.key.begin(), chart.key.end())},
                             {"panels", std::move(panels)}},
          .caption = std::move(caption)};
}

}  // namespace sonde
