#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "sonde/analysis/report/chart.h"
#include "sonde/app/experiments/acygp/experiments.h"
#include "sonde/app/experiments/acygp/protocols.h"

namespace sonde {
namespace {

constexpr std::uint64_t usual_trials = 5;
constexpr std::uint64_t most_trials = 1'000'000;

/// A way to search, and the thesis's means over 100 runs of it.
struct Contender {
  std::string name;
  FitOptions options;
  Estimate fits;
  Estimate seconds;
  Estimate best_rate;
  Estimate error;
};

FitOptions bounded(EvaluationRule rule) {
  return {.search = SearchMethod::bounding_conflicts, .rule = rule};
}

FitOptions tabu(std::size_t restarts, std::size_t steps) {
  return {.search = SearchMethod::tabu,
          .tabu = {.restarts = restarts, .most_steps = steps, .patience = steps}};
}

// A* comes first, since the others are judged by its graph.
std::vector<Contender> andromeda_contenders() {
  return {{"A*",
           {.search = SearchMethod::a_star},
           reported(689.3, 12.37),
           reported(460.1, 7.9),
           reported(0.98, 0.014),
           reported(0.04296, 0.00031)},
          {"automatic", {}},
          {"A*BC, wide", bounded(EvaluationRule::wide)},
          {"A*BC, active", bounded(EvaluationRule::active), reported(447.7, 7.6),
           reported(240.3, 3.5), reported(0.98, 0.014), reported(0.04297, 0.00031)},
          {"A*BC, best parents", bounded(EvaluationRule::best_parents), reported(519.5, 8.6)},
          {"A*BC, until exact", bounded(EvaluationRule::until_exact), reported(501.9, 8.3)},
          {"tabu, no restart", tabu(0, 50), reported(239.3, 4.7), reported(118.4, 2.1),
           reported(0.16, 0.037), reported(0.0461, 0.0014)},
          {"tabu, 1 restart", tabu(1, 50), reported(357.1, 6.3), reported(178.2, 3.0),
           reported(0.58, 0.050), reported(0.04390, 0.00028)},
          {"tabu, 2 restarts", tabu(2, 50), reported(424.0, 7.6), reported(219.1, 3.8),
           reported(0.77, 0.042), reported(0.04376, 0.00030)},
          {"tabu, 3 restarts", tabu(3, 50), reported(476.6, 8.6), reported(266.5, 4.8),
           reported(0.89, 0.031), reported(0.04340, 0.00030)},
          {"tabu, 4 restarts", tabu(4, 50), reported(513.4, 9.1), reported(294.1, 4.9),
           reported(0.93, 0.026), reported(0.04308, 0.00031)}};
}

std::vector<Contender> exchange_contenders() {
  return {{"A*",
           {.search = SearchMethod::a_star},
           reported(101, 0),
           reported(502.5, 0.3),
           reported(1, 0),
           reported(0.4219)},
          {"automatic", {}},
          {"A*BC, wide", bounded(EvaluationRule::wide)},
          {"A*BC, active", bounded(EvaluationRule::active), reported(56.4, 0.4),
           reported(227.3, 1.4), reported(1, 0), reported(0.4219)},
          {"A*BC, best parents", bounded(EvaluationRule::best_parents), reported(55.3, 0.2)},
          {"A*BC, until exact", bounded(EvaluationRule::until_exact), reported(56.8, 0.3)},
          {"tabu, 5 steps", tabu(0, 5), reported(37.32, 0.06), reported(170.6, 1.7),
           reported(0.36, 0.048), reported(0.530, 0.018)},
          {"tabu, 10 steps", tabu(0, 10), reported(49.2, 0.3), reported(218.5, 1.8), reported(1, 0),
           reported(0.4219)},
          {"tabu, 15 steps", tabu(0, 15), reported(53.4, 0.4), reported(237.1, 1.6), reported(1, 0),
           reported(0.4219)}};
}

/// Only tabu search's restarts are random, so the others run once.
struct Runs {
  std::uint64_t first_seed = 1;
  std::uint64_t count = usual_trials;
  bool first_only = false;  ///< Whether to leave out every search but A*.
};

std::vector<Finding> compare_searches(const std::string& data_set, const GapTask& task,
                                      const std::vector<Contender>& contenders, const Runs& runs) {
  std::vector<Finding> fit_rows;
  std::vector<Finding> time_rows;
  std::vector<Finding> graph_rows;
  std::vector<Finding> error_rows;
  Graph best;
  for (const Contender& contender :
       std::span(contenders).first(runs.first_only ? 1 : contenders.size())) {
    FitOptions options = contender.options;
    const bool random = options.search == SearchMethod::tabu && options.tabu.restarts > 0;
    RunningMean fits;
    RunningMean seconds;
    RunningMean errors;
    std::uint64_t found = 0;
    for (std::uint64_t run = 0; run < (random ? runs.count : 1); ++run) {
      options.seed = runs.first_seed + run;
      const GapAttempt result = attempt(task, options);
      best = best.empty() ? result.structure.graph : best;
      fits.add(static_cast<double>(result.families_fitted));
      seconds.add(result.training_cpu_seconds);
      errors.add(result.mean_error());
      found += result.structure.graph == best ? 1 : 0;
    }
    const auto row = [&](std::string_view quantity, const Estimate& published, const Estimate& ours,
                         int decimals) {
      return Finding{.method = contender.name,
                     .quantity = fmt::format("{} on {}", quantity, data_set),
                     .published = published,
                     .ours = ours,
                     .decimals = decimals};
    };
    fit_rows.push_back(row("number of families fitted", contender.fits, fits.estimate(), 1));
    fit_rows.back().cpu_seconds = seconds.estimate().mean;
    time_rows.push_back(row("training time in seconds", contender.seconds, seconds.estimate(), 2));
    graph_rows.push_back(row(
        "share of runs that find the best graph", contender.best_rate,
        random ? estimate_rate(found, runs.count) : Estimate{.mean = static_cast<double>(found)},
        2));
    error_rows.push_back(
        row("standardised mean squared error", contender.error, errors.estimate(), 4));
  }
  for (const auto& rows : {time_rows, graph_rows, error_rows}) {
    fit_rows.insert(fit_rows.end(), rows.begin(), rows.end());
  }
  return fit_rows;
}

Figure search_times_figure(std::span<const Finding> rows) {
  Chart chart{.x = {"Search"},
              .y = {"Training time, as a share of A*'s"},
              .panels = {{.series = {{"Sonde"}, {"published"}}}}};
  const Finding* a_star = nullptr;
  for (const Finding& row : rows) {
    if (row.quantity.starts_with("training time") && !std::isnan(row.published.mean)) {
      a_star = a_star == nullptr ? &row : a_star;
      const auto x = static_cast<double>(chart.x.categories.size());
      chart.x.categories.push_back(row.method);
      chart.panels[0].series[0].points.push_back({x, row.ours.mean / a_star->ours.mean});
      chart.panels[0].series[1].points.push_back({x, row.published.mean / a_star->published.mean});
    }
  }
  return chart_figure("times", chart, "The time that each search takes on Andromeda.");
}

Findings run_structure_search(const ExperimentSetting& setting) {
  constexpr std::uint64_t most_seed = std::numeric_limits<std::int64_t>::max();
  const Runs runs{setting.arguments.whole_number("seed", 0, most_seed).value_or(1),
                  setting.arguments.whole_number("trials", 1, most_trials).value_or(usual_trials),
                  setting.quick()};
  Findings findings{
      .rows =
          compare_searches("Andromeda", andromeda_task(setting.data), andromeda_contenders(), runs),
      .note = fmt::format(
          "Fits are summed over the rounds of structural EM, of which A* fits 192 families in each "
          "on Andromeda, so compare each method's share of A*'s fits. Our A*BC applies its rule "
          "only "
          "along the best order under the bounds, and the thesis's at every state that it expands. "
          "The wide rule is our own. So is the default, automatic, which first estimates every "
          "family on a grid of kernels; those estimates are not counted as fits. "
          "The thesis starts each run from a random graph; we start from the empty one, so only "
          "tabu search's restarts vary, over {} seeds. The best graph is the one that A* finds. "
          "The published times are from other hardware.",
          runs.count)};
  findings.figures.push_back(search_times_figure(findings.rows));
  std::ranges::copy(
      compare_searches("Exchange", exchange_task(setting.data), exchange_contenders(), runs),
      std::back_inserter(findings.rows));
  return findings;
}

}  // namespace

Experiment structure_search_experiment() {
  return {.name = "structure-search",
          .source = "thesis Tables 6.1 to 6.4",
          .data = DataStanding::rebuilt,
          .needs = {andromeda_file, exchange_file},
          .run = run_structure_search};
}

}  // namespace sonde
