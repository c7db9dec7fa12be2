#include "sonde/app/experiments/region_sensing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>
#include <utility>

#include "sonde/analysis/report/chart.h"
#include "sonde/analysis/report/replay.h"
#include "sonde/analysis/score_curve.h"
#include "sonde/app/experiments/planner_campaign.h"
#include "sonde/core/random.h"
#include "sonde/store/write_file.h"

namespace sonde {
namespace {

constexpr const char* source_line_study =
#include "studies/sources-line.toml.inc"
    ;

constexpr const char* from_the_reference =
    "The slides give only curves, so the reference is an implementation in NumPy.";

constexpr std::array line_strengths{4, 8, 16, 32};

/// By strength.
struct SensingFigures {
  const char* planner;
  std::array<Estimate, 4> until_sure;
  std::array<Estimate, 4> budget;
};

/// In the study's order.
constexpr std::array<SensingFigures, 4> sensing_figures{{
    {"region-index",
     {reported(174, 7), reported(55.3, 2.1), reported(21.2, 0.5), reported(12.6, 0.2)},
     {reported(432, 20), reported(132, 13), reported(42, 3), reported(19, 1)}},
    {"cass", {}, {reported(1382), reported(352), reported(94), reported(36)}},
    {"point-sensing",
     {reported(1147, 42), reported(510, 21), reported(527, 21), reported(518, 20)},
     {reported(1788, 49), reported(974, 13), reported(976, 12), reported(968, 15)}},
    {"compressive",
     {reported(1101, 27), reported(284, 7), reported(77.3, 1.8), reported(24.5, 0.5)},
     {reported(1521, 70), reported(427, 32), reported(109, 10), reported(32, 1)}},
}};

/// The summary's interval allows for an unseen search that takes every move, which at high
/// strengths is hundreds of times the mean. This one is the normal interval, as the reference's is.
Estimate measurements_of(const PlannerSummary& planner) {
  return with_normal_interval(
      {.count = planner.merit.count, .mean = planner.merit.mean, .se = planner.merit.se});
}

Figure strength_figure(const Summary& summary) {
  Chart chart{
      .x = {.title = "Strength of the source (standard deviations of noise)", .logarithmic = true},
      .y = {.title = "Measurements", .logarithmic = true},
      .panels = {{}}};
  for (const SensingFigures& figures : sensing_figures) {
    Chart::Series series{figures.planner, Chart::Mark::joined_points};
    for (const PlannerSummary& planner : summary.planners) {
      if (planner.name == series.name) {
        series.points.push_back(
            point_at(line_strengths.at(planner.case_index), measurements_of(planner)));
      }
    }
    chart.panels[0].series.push_back(std::move(series));
  }
  return chart_figure("strength", chart,
                      "The mean measurements until one cell has a chance of 0.95, with 95% "
                      "intervals. Both scales are logarithmic.");
}

Findings measure_until_sure(const ExperimentSetting& setting) {
  const Summary summary = summarise(run_study(source_line_study, setting, {"replays=0"}));
  Findings findings{
      .note = fmt::format("{} Intervals are 1.96 standard errors either way.", from_the_reference),
      .figures = {strength_figure(summary)},
      .by_reference = true};
  for (const PlannerSummary& planner : summary.planners) {
    Finding& row = findings.rows.emplace_back(finding_of(
        planner,
        fmt::format("measurements at strength {}", line_strengths.at(planner.case_index))));
    row.ours = measurements_of(planner);
    row.decimals = 1;
    for (const SensingFigures& figures : sensing_figures) {
      if (planner.name == figures.planner) {
        row.published = figures.until_sure.at(planner.case_index);
      }
    }
  }
  return findings;
}

/// The first step at which 95% of answers are right. Its error is half the steps that the curve
/// takes to rise through one standard error on either side.
Estimate budget_from(const ScoreCurve& accuracy) {
  constexpr double wanted = 0.95;
  const auto first_at = [&](double share) {
    const auto step = std::ranges::find_if(
        accuracy.steps, [&](const Estimate& at) { return at.mean >= share - 1e-9; });
    return step == accuracy.steps.end() ? Estimate::unknown
                                        : static_cast<double>(step - accuracy.steps.begin());
  };
  const std::uint64_t trials = accuracy.steps.back().count;
  const double error = std::sqrt(wanted * (1 - wanted) / static_cast<double>(trials));
  return {.count = trials,
          .mean = first_at(wanted),
          .se = (first_at(wanted + error) - first_at(wanted - error)) / 2};
}

void add_budget(const SensingFigures& figures, std::size_t at, const ExperimentSetting& setting,
                Findings& findings) {
  const int strength = line_strengths.at(at);
  const bool scheduled = std::string_view(figures.planner) == "cass";
  ExperimentSetting own = setting;
  own.name = fmt::format("{}-{}-{}", setting.name, figures.planner, strength);
  // An answer this sure is final for all purposes, and the curve keeps it.
  const ResultsReader results = run_study(
      source_line_study, own,
      {"sweep={}", "replays=0",
       std::string_view(figures.planner) == "region-index" ? "trials=400" : "trials=100",
       fmt::format("scenario.strength={}", strength), scheduled ? "query={}" : "query.until=0.9999",
       fmt::format("planner={{kind = '{}'{}}}", figures.planner,
                   scheduled ? ", once = true" : "")});
  const PlannerSummary planner = summarise(results).planners.front();
  Finding row = finding_of(planner, fmt::format("budget of measurements at strength {}", strength));
  row.published = figures.budget.at(at);
  row.ours = scheduled ? planner.moves : budget_from(score_curves(results, "accuracy").front());
  row.decimals = 0;
  findings.rows.push_back(std::move(row));
}

Findings measure_budgets(const ExperimentSetting& setting) {
  Findings findings{.note = fmt::format("{} A budget is the fewest measurements after which 95% of "
                                        "answers are right; for cass, the length of its schedule.",
                                        from_the_reference),
                    .by_reference = true};
  for (std::size_t at = 0; at < line_strengths.size(); ++at) {
    for (const SensingFigures& figures : sensing_figures) {
      add_budget(figures, at, setting, findings);
    }
  }
  return findings;
}

/// An ESRI ASCII grid of 32 by 32 pixels: faint stripes and speckle, with five bright pixels of
/// unequal strength, two of them side by side. The model knows of none of these departures.
std::string blue_filter_scene(Key key) {
  constexpr std::size_t side = 32;
  RandomStream random(key);
  const Point wave{random.normal() / 4, random.normal() / 4};
  std::vector<double> pixels;
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      const double phase = wave.x * static_cast<double>(column) + wave.y * static_cast<double>(row);
      pixels.push_back(0.05 * std::sin(phase) + 0.3 * random.normal());
    }
  }
  for (int object = 0; object < 4; ++object) {
    const std::size_t first = random.below(side) * side + random.below(side - 1);
    for (double& pixel : std::span(pixels).subspan(first, object == 0 ? 2 : 1)) {
      pixel = 12 + 8 * random.uniform();
    }
  }
  return fmt::format("ncols {0}\nnrows {0}\nxllcorner 0\nyllcorner 0\ncellsize 1\n{1:.3f}\n", side,
                     fmt::join(pixels, " "));
}

std::string scenes_study(const Value::List& rasters) {
  std::string study = fmt::format(
      "trials = 4\n[scenario]\nkind = 'sources'\nthreshold = 6\nmoves = 150\n"
      "[sweep]\nscenario.raster = {}\n",
      spell(rasters));
  for (const SensingFigures& figures : sensing_figures) {
    study += fmt::format("[[planner]]\nkind = '{}'\n", figures.planner);
  }
  return study;
}

Findings search_scenes(const ExperimentSetting& setting) {
  Value::List scenes;
  for (std::uint64_t scene = 0; scene < setting.repeats(8); ++scene) {
    const std::string file = fmt::format("{}-{}.asc", setting.name, scene);
    write_file(setting.out / file,
               [&](std::ostream& out) { out << blue_filter_scene(Key{}.child(scene)); });
    scenes.emplace_back(file);
  }
  ExperimentSetting own = setting;
  own.data = setting.out;
  const ResultsReader results = run_study(scenes_study(scenes), own);
  Findings findings{.note =
                        "The satellite images are not available, so these are eight made-up scenes "
                        "with clutter and five unequal bright pixels. The slides give no figures, "
                        "and say that the index finds most. Errors are over scenes.",
                    .figures = figures_in({replay_section(results, MapDrawings(results))})};
  const std::vector<ScoreCurve> curves = score_curves(results, "recall");
  Chart chart{.x = {"Measurements"}, .y = {"Share of the bright pixels found"}, .panels = {{}}};
  for (const SensingFigures& figures : sensing_figures) {
    Chart::Series series{figures.planner, Chart::Mark::marked_line};
    for (std::size_t step = 5; step <= 150; step += 5) {
      const Estimate recall = as_share(pooled_step(curves, figures.planner, step));
      series.points.push_back(point_at(static_cast<double>(step), recall));
      if (step % 50 == 0) {
        findings.rows.push_back({.method = figures.planner,
                                 .quantity = fmt::format("recall after {} measurements", step),
                                 .ours = recall,
                                 .decimals = 2});
      }
    }
    chart.panels[0].series.push_back(std::move(series));
  }
  findings.figures.push_back(chart_figure("found", chart,
                                          "The share of the bright pixels that each planner has "
                                          "found: the mean over scenes, with a 95% band."));
  return findings;
}

}  // namespace

Experiment region_sensing_experiment() {
  return {.name = "region-sensing",
          .source = "Ma's slides, \"Simulation Result\": until the top posterior is 0.95",
          .data = DataStanding::rebuilt,
          .run = measure_until_sure};
}

Experiment region_budget_experiment() {
  return {.name = "region-budget",
          .source = "Ma's slides, \"Simulation Result\": a fixed budget for 95% right answers",
          .data = DataStanding::rebuilt,
          .run = measure_budgets};
}

Experiment region_satellite_experiment() {
  return {.name = "region-satellite",
          .source = "Ma's slides, \"Search for Blue Pixels on Satellite Images\"",
          .data = DataStanding::substitute,
          .run = search_scenes};
}

}  // namespace sonde
