#include "sonde/app/experiments/acygp/gap_figure.h"

#include <fmt/core.h>

#include <algorithm>

#include "sonde/analysis/report/chart.h"

namespace sonde {

Figure gap_figure(const GapTask& task, const Gap& gap, const GapAttempt& acygp,
                  const GapAttempt& independent) {
  using Eigen::Index;
  const auto column = static_cast<Index>(gap.attribute);
  const std::string& name = task.spec.attributes[gap.attribute].name;

  // Sites on a map have no order of their own.
  const bool ranked = task.inputs.cols() > 1;
  std::vector<Index> rows = gap.rows;
  if (ranked) {
    std::ranges::sort(rows, {}, [&](Index row) { return acygp.filled.middle(row, column); });
  }

  Chart::Series ours{"AcyGP", Chart::Mark::line};
  Chart::Series alone{"independent GPs", Chart::Mark::line};
  Chart::Series hidden{"hidden values", Chart::Mark::points};
  for (const Index row : rows) {
    const double x = ranked ? static_cast<double>(hidden.points.size() + 1) : task.inputs(row, 0);
    const auto band = [&](const GapAttempt::Filled& filled) {
      return Chart::Point{x, filled.middle(row, column), filled.low(row, column),
                          filled.high(row, column)};
    };
    ours.points.push_back(band(acygp.filled));
    alone.points.push_back(band(independent.filled));
    hidden.points.push_back({x, task.truth(row, column)});
  }
  const Chart chart{
      .x = {ranked ? "Site, in order of the AcyGP's prediction" : task.spec.inputs[0].name},
      .y = {.title = name, .logarithmic = task.logarithms},
      .panels = {{.series = {ours, alone, hidden}}}};
  return chart_figure(
      name, chart,
      fmt::format("The hidden values of {}, and each model's prediction with its 95% band.", name));
}

}  // namespace sonde
