#include "sonde/app/experiments/areas.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <utility>

#include "sonde/analysis/report/chart.h"
#include "sonde/analysis/score_curve.h"
#include "sonde/app/experiments/planner_campaign.h"

namespace sonde {
namespace {

constexpr const char* area_search_study =
#include "studies/area-search.toml.inc"
    ;
constexpr const char* area_vortex_study =
#include "studies/area-vortex.toml.inc"
    ;
constexpr const char* area_soil_study =
#include "studies/area-soil.toml.inc"
    ;

struct RecallTable {
  const char* study = nullptr;
  std::array<std::size_t, 3> steps{};
  /// By planner: the recall after each of the steps, and the last precision.
  std::map<std::string, std::array<Estimate, 4>> published;
  std::string note;
};

Figure share_figure(const std::string& gauge, std::span<const ScoreCurve> curves,
                    std::string caption) {
  Chart chart{.x = {"Moves"}, .y = {"Mean " + gauge}, .panels = {{}}};
  for (const ScoreCurve& curve : curves) {
    Chart::Series series{.name = curve.name, .mark = Chart::Mark::marked_line};
    for (std::size_t step = 1; step < curve.steps.size(); ++step) {
      series.points.push_back(point_at(static_cast<double>(step), as_share(curve.steps[step])));
    }
    chart.panels[0].series.push_back(std::move(series));
  }
  return chart_figure(gauge, chart, std::move(caption));
}

Findings recall_findings(const RecallTable& table, const ExperimentSetting& setting) {
  // No planner here heeds the query, and this one costs nothing to score.
  const ResultsReader results =
      run_study(table.study, setting, {"query.of='count(visited)'", "replays=0"});
  const Summary summary = summarise(results);
  const std::vector<ScoreCurve> recalls = score_curves(results, "recall");
  const std::vector<ScoreCurve> precisions = score_curves(results, "precision");
  Findings findings{
      .note = table.note,
      .figures = {share_figure("recall", recalls,
                               "The share of the matching regions that are flagged after each "
                               "move, with a 95% band."),
                  share_figure(
                      "precision", precisions,
                      "The share of the flagged regions that truly match, with a 95% band. It "
                      "counts only missions that have flagged a region, which are few at first.")},
      .by_reference = !table.published.empty()};
  for (std::size_t at = 0; at < summary.planners.size(); ++at) {
    const auto published = table.published.find(summary.planners[at].name);
    for (std::size_t column = 0; column <= table.steps.size(); ++column) {
      const bool recall = column < table.steps.size();
      Finding& row = findings.rows.emplace_back(finding_of(
          summary.planners[at],
          recall ? fmt::format("recall after {} moves", table.steps[column]) : "last precision"));
      row.ours = as_share(recall ? recalls[at].steps.at(table.steps[column])
                                 : precisions[at].steps.back());
      row.published = published == table.published.end() ? Estimate() : published->second[column];
    }
  }
  return findings;
}

}  // namespace

Experiment area_search_experiment() {
  const RecallTable table{
      .study = area_search_study,
      .steps = {20, 40, 80},
      .published = {{"area-search",
                     {reported(0.430, 0.021), reported(0.805, 0.016), reported(0.965, 0.005),
                      reported(0.931, 0.007)}},
                    {"d-optimal",
                     {reported(0.096, 0.009), reported(0.331, 0.020), reported(0.765, 0.015),
                      reported(0.895, 0.010)}},
                    {"random",
                     {reported(0.180, 0.016), reported(0.350, 0.019), reported(0.633, 0.018),
                      reported(0.891, 0.011)}}},
      .note =
          "The slides give only curves, so the reference is an implementation in NumPy. It "
          "integrates over each square, and its targets are those flagged once every site is "
          "read. Here a square is the mean of its 25 sites, and targets are the true ones."};
  return {.name = "area-search",
          .source = "Ma's slides on active area search, by a reference implementation",
          .data = DataStanding::rebuilt,
          .run = std::bind_front(recall_findings, table)};
}

Experiment area_vortex_experiment() {
  const RecallTable table{
      .study = area_vortex_study,
      .steps = {20, 30, 60},
      .published = {{"pattern-search",
                     {reported(0.564, 0.042), reported(0.770, 0.033), reported(0.933, 0.016),
                      reported(0.76, 0.03)}},
                    {"d-optimal",
                     {reported(0.249, 0.039), reported(0.542, 0.039), reported(0.858, 0.034)}},
                    {"random",
                     {reported(0.289, 0.039), reported(0.544, 0.040), reported(0.828, 0.029)}}},
      .note =
          "The slides' flow and neural network are not available. Drawn flows and a template "
          "stand in, and the reference is an implementation in "
          "NumPy on the same substitute."};
  return {.name = "area-vortex",
          .source = "Ma's slides on pattern search, by a reference implementation",
          .data = DataStanding::substitute,
          .run = std::bind_front(recall_findings, table)};
}

Experiment area_soil_experiment() {
  const RecallTable table{
      .study = area_soil_study,
      .steps = {20, 40, 80},
      .note =
          "The slides pick again from a survey of dissolved oxygen, which is not available, "
          "and give only curves. Nickel in the soil of the Jura stands in."};
  return {.name = "area-soil",
          .source = "Ma's slides on water quality",
          .data = DataStanding::substitute,
          .needs = {"jura/jura.csv"},
          .run = std::bind_front(recall_findings, table)};
}

}  // namespace sonde
