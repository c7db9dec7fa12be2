#include "sonde/app/experiments/bandits.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "sonde/analysis/report/sections.h"
#include "sonde/analysis/score_curve.h"
#include "sonde/app/experiments/planner_campaign.h"
#include "sonde/campaign/study.h"
#include "sonde/planners/sampling/conjugate_draw.h"
#include "sonde/sim/world/site_values.h"

namespace sonde {
namespace {

constexpr const char* linear_bandit_study =
#include "studies/bandit-linear.toml.inc"
    ;
constexpr const char* grid_bandit_study =
#include "studies/bandit-grid.toml.inc"
    ;

/// `published` follows the order of the study's planners.
Experiment regret_experiment(std::string name, const char* study,
                             std::array<Estimate, 4> published) {
  const auto run = [=](const ExperimentSetting& setting) {
    const ResultsReader results = run_study(study, setting);
    const Summary summary = summarise(results);
    const std::vector<ScoreCurve> curves = score_curves(results, "cumulative_regret");
    Findings findings{
        .note =
            "The slides give only curves, so the reference is an "
            "implementation in NumPy, whose greedy sampler is `exploit`.",
        .figures = figures_in({gauges_section(summary, results), cpu_section(summary)}),
        .by_reference = true};
    for (std::size_t at = 0; at < published.size(); ++at) {
      Finding& row =
          findings.rows.emplace_back(finding_of(summary.planners.at(at), "cumulative regret"));
      row.published = published[at];
      row.ours = curves.at(at).steps.back();
      row.decimals = 0;
    }
    return findings;
  };
  return {.name = std::move(name),
          .source = "Ma's slides on conjugate sampling, by a reference implementation",
          .data = DataStanding::rebuilt,
          .run = run};
}

std::shared_ptr<const Belief> bandit_prior(const ExperimentSetting& setting, const char* study,
                                           const std::vector<std::string>& overrides) {
  return parse_study(study, setting.name + ".toml", {}, setting.context.registry, overrides)
      .cases.front()
      .simulator.problem()
      .prior;
}

/// Its precision is diag(1, 100).
std::shared_ptr<const Belief> uneven_pair(const ExperimentSetting& setting) {
  const Reading reading{{.site = Site{1}, .noise = {.sd = 1 / std::sqrt(99.0)}}, 0.0};
  return bandit_prior(setting, linear_bandit_study, {"scenario.dimensions=2"})
      ->given({&reading, 1});
}

/// Its precision is a path's Laplacian plus 0.01 I, since each edge's difference has been read.
std::shared_ptr<const Belief> path_of_twenty(const ExperimentSetting& setting) {
  auto belief =
      bandit_prior(setting, linear_bandit_study, {"scenario.dimensions=20", "model.sd=10"});
  for (std::uint32_t node = 1; node < 20; ++node) {
    const std::vector<Term> edge{{.site = Site{node}}, {.site = Site{node - 1}, .weight = -1}};
    const Reading reading{{.noise = {.sd = 1}, .sum = &edge}, 0.0};
    belief = belief->given({&reading, 1});
  }
  return belief;
}

/// The total variance of conjugate draws, or of exact ones with no `steps`, over the belief's.
/// The belief's means are 0.
Estimate variance_ratio(const Belief& belief, std::size_t steps, std::size_t draws) {
  const std::size_t sites = belief.domain()->sites.size();
  std::vector<double> variances(sites);
  belief.gaussian()->variances(Attribute{}, variances);
  RunningMean squares;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const Key key = Key{}.child(steps).child(draw);
    std::vector<double> values(sites);
    if (steps > 0) {
      values = conjugate_draw(belief, Attribute{}, steps, key);
    } else {
      std::ranges::copy(first_world(*belief.draw(1, key), *belief.domain(), {}), values.begin());
    }
    squares.add(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  }
  return squares.estimate().times(1 / std::reduce(variances.begin(), variances.end()));
}

Findings variance_ratios(const ExperimentSetting& setting) {
  Findings findings{
      .note =
          "Each figure is the trace of the draws' covariance over that of the belief's, so 1 is "
          "right. The reference is an implementation in NumPy. With 125 "
          "steps the figure depends on rounding, since that prior has only 35 distinct "
          "eigenvalues.",
      .by_reference = true};
  const std::size_t draws = setting.quick() ? 100 : 20'000;
  using Published = std::vector<std::pair<std::size_t, double>>;
  const auto add = [&](const char* name, const Belief& belief, const Published& published) {
    const std::string quantity = fmt::format("share of the variance, {}", name);
    for (const auto& [steps, ratio] : published) {
      findings.rows.push_back({.method = fmt::format("conjugate-{}", steps),
                               .quantity = quantity,
                               .published = reported(ratio, 0.005),
                               .ours = variance_ratio(belief, steps, draws)});
    }
    findings.rows.push_back(
        {.method = "thompson", .quantity = quantity, .ours = variance_ratio(belief, 0, draws)});
  };
  add("diag(1, 100)", *uneven_pair(setting), {{1, 0.20}, {2, 1.00}});
  add("path of 20", *path_of_twenty(setting), {{1, 0.07}, {5, 0.40}, {10, 0.66}, {20, 1.00}});
  add("5 by 5 by 5 grid", *bandit_prior(setting, grid_bandit_study, {}),
      {{1, 0.004}, {10, 0.045}, {125, 0.47}});
  return findings;
}

}  // namespace

Experiment bandit_linear_experiment() {
  return regret_experiment(
      "bandit-linear", linear_bandit_study,
      {reported(3567, 35), reported(3632, 38), reported(3791, 45), reported(8580, 167)});
}

Experiment bandit_grid_experiment() {
  return regret_experiment(
      "bandit-grid", grid_bandit_study,
      {reported(223, 7), reported(453, 30), reported(264, 23), reported(625, 38)});
}

Experiment conjugate_covariance_experiment() {
  return {.name = "conjugate-covariance",
          .source = "Ma's slides on conjugate sampling, by a reference implementation",
          .data = DataStanding::rebuilt,
          .run = variance_ratios};
}

}  // namespace sonde
