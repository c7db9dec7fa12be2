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
  std::string input = task.spec.inputs[0].name;
  std::ranges::replace(input, '_', ' ');
  const Chart chart{
      .x = {ranked ? "Site, in order of the AcyGP's prediction" : input},
      .y = {.title = task.unit.empty() ? name : fmt::format("{} ({})", name, task.unit),
            .logarithmic = task.logarithms},
      .panels = {{.series = {ours, alone, hidden}}}};
  return chart_figure(
      name, chart,
      fmt::format("The hidden values of {}, and each model's prediction with its 95% band.", name));
}

Figure truth_figure(const GapTask& task) {
  Chart chart{.x = {task.spec.inputs[0].name}, .y = {"Value"}, .panels = {{}}};
  for (Eigen::Index column = 0; const AttributeSpec& attribute : task.spec.attributes) {
    Chart::Series series{attribute.name, Chart::Mark::joined_points};
    for (Eigen::Index row = 0; row < task.truth.rows(); ++row) {
      series.points.push_back({task.inputs(row, 0), task.truth(row, column)});
    }
    chart.panels[0].series.push_back(std::move(series));
    ++column;
  }
  return chart_figure("data", chart, "The data, before any is hidden.");
}

Figure graph_figure(const ModelSpec& spec, const Graph& learned, const Graph& full) {
  Value::List nodes;
  for (const AttributeSpec& attribute : spec.attributes) {
    nodes.emplace_back(attribute.name);
  }
  const auto panel = [](const char* title, const Graph& graph) {
    Value::List edges;
    for (std::size_t child = 0; child < graph.size(); ++child) {
      for (const std::size_t parent : Members{graph[child]}) {
        edges.emplace_back(
            Value::List{static_cast<std::int64_t>(parent), static_cast<std::int64_t>(child)});
      }
    }
    return Value(Value::Map{{"title", title}, {"edges", std::move(edges)}});
  };
  return {.name = "graph",
          .draw = "drawArrows",
          .data = Value::Map{{"nodes", std::move(nodes)},
                             {"panels",
                              Value::List{panel("AcyGP", learned),
                                          panel("Fully connected: no penalty on edges", full)}}},
          .caption = "The learned graphs. An arrow leads from a parent to its child."};
}

}  // namespace sonde
