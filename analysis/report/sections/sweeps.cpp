#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "sonde/analysis/report/sections.h"
#include "sonde/analysis/report/sections/common.h"

namespace sonde {
namespace {

/// Values that span this ratio get a logarithmic axis.
constexpr double least_logarithmic_span = 30;

/// NaN unless the whole text is a number.
double number_in(const std::string& text) {
  double number = Estimate::unknown;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end ? number : Estimate::unknown;
}

Chart::Axis axis_of(const Summary& summary, std::size_t key) {
  Chart::Axis axis{.title = summary.cases.front().settings[key].first};
  std::vector<double> numbers;
  for (const CaseSummary& one : summary.cases) {
    const std::string& value = one.settings[key].second;
    numbers.push_back(number_in(value));
    if (std::ranges::count(axis.categories, value) == 0) {
      axis.categories.push_back(value);
    }
  }
  if (std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
    const auto [least, most] = std::ranges::minmax(numbers);
    axis.logarithmic = least > 0 && most >= least_logarithmic_span * least;
    axis.categories.clear();
  }
  return axis;
}

double place_on(const Chart::Axis& axis, const std::string& value) {
  const std::vector<std::string>& all = axis.categories;
  return all.empty() ? number_in(value)
                     : static_cast<double>(std::ranges::find(all, value) - all.begin());
}

/// The panel for the cases that differ from this one in `key` alone.
Chart::Panel& panel_of(Chart& chart, CaseSummary one, std::size_t key) {
  one.settings.erase(one.settings.begin() + static_cast<std::ptrdiff_t>(key));
  const auto found = std::ranges::find(chart.panels, one.label(), &Chart::Panel::title);
  return found == chart.panels.end() ? chart.panels.emplace_back(Chart::Panel{one.label()})
                                     : *found;
}

/// What is drawn against each swept key.
struct Quantity {
  std::string figure;
  std::string title;
  Estimate PlannerSummary::*estimate;
  std::string note;
};

std::vector<Quantity> quantities(const Summary& summary) {
  std::vector<Quantity> all{
      {"sweep", merit_title(summary), &PlannerSummary::merit, direction_note(summary)}};
  if (std::ranges::any_of(summary.planners, [](const auto& one) { return one.reached.mean < 1; })) {
    all.front().note +=
        " A miss is charged every allowed move, so a case that allows more can look worse.";
    all.push_back({"reached", "Share that reached the threshold", &PlannerSummary::reached, ""});
  }
  return all;
}

Chart sweep_chart(const Summary& summary, std::size_t key, const Quantity& quantity) {
  Chart chart{.x = axis_of(summary, key), .y = {quantity.title}};
  for (std::size_t index = 0; index < summary.cases.size(); ++index) {
    const std::span<const PlannerSummary> planners = summary.planners_in(index);
    const double x = place_on(chart.x, summary.cases[index].settings[key].second);
    std::vector<Chart::Series>& all = panel_of(chart, summary.cases[index], key).series;
    all.resize(planners.size());
    for (std::size_t planner = 0; planner < planners.size(); ++planner) {
      all[planner].name = planners[planner].name;
      all[planner].mark =
          chart.x.categories.empty() ? Chart::Mark::joined_points : Chart::Mark::points;
      all[planner].points.push_back(point_at(x, planners[planner].*quantity.estimate));
    }
  }
  return chart;
}

}  // namespace

Section sweeps_section(const Summary& summary) {
  Section section{.title = "Sweeps"};
  for (std::size_t key = 0; key < summary.cases.front().settings.size(); ++key) {
    for (const Quantity& quantity : quantities(summary)) {
      const Chart chart = sweep_chart(summary, key, quantity);
      const bool varies = chart.panels.size() < summary.cases.size();
      if (varies && chart.has_points()) {
        section.parts.emplace_back(chart_figure(
            fmt::format("{}-{}", quantity.figure, key + 1), chart,
            fmt::format("{} against {}{}, with 95% intervals.{}", chart.y.title, chart.x.title,
                        chart.x.logarithmic ? " on a logarithmic axis" : "", quantity.note)));
      }
    }
  }
  return section;
}

}  // namespace sonde
