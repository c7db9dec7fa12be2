#include "sonde/app/experiments/harbor.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "sonde/app/experiments/planner_campaign.h"
#include "sonde/core/value.h"

namespace sonde {
namespace {

constexpr const char* bounds_study =
#include "studies/harbor-bounds.toml.inc"
    ;
constexpr const char* validation_study =
#include "studies/harbor-validation.toml.inc"
    ;

/// What stands in for the thesis's survey.
struct Substitute {
  bool real = false;
  std::vector<std::string> overrides;
  std::string note;
};

Substitute substitute_in(const std::filesystem::path& data) {
  for (const char* file : {"massachusetts_bay/bathy5m.tif", "data/massachusetts_bay/bathy5m.tif"}) {
    if (!data.empty() && std::filesystem::exists(data / file)) {
      return {.real = true,
              .overrides = {"scenario.bathymetry=" + spell((data / file).string()),
                            "scenario.window=[358070, 4677590, 359270, 4678790]",
                            "scenario.start={x = 358720, y = 4678240}"},
              .note =
                  "The thesis's survey is not available. This is Massachusetts Bay off "
                  "Scituate, from a start that was chosen for having ledges and channels "
                  "between it and the warm water.\n"};
    }
  }
  return {.note =
              "The thesis's survey is not available, so the ledges are made up. With "
              "massachusetts_bay/bathy5m.tif under --data, they are real.\n"};
}

Findings compare_bounds(const ExperimentSetting& setting) {
  Substitute seabed = substitute_in(setting.data);
  if (seabed.real) {
    seabed.overrides.emplace_back("model.edge=[]");
  } else {
    seabed.note +=
        "Unlike the thesis's model, this one expects warm water beyond them, or no bound would "
        "hold the vehicle back.\n";
  }
  const ResultsReader results = run_study(bounds_study, setting, seabed.overrides);
  const Summary summary = summarise(results);
  Findings findings{.note = seabed.note +
                            "The thesis gives only pictures, in which a stricter bound leads to a "
                            "more cautious route.",
                    .figures = campaign_figures(results, summary)};
  constexpr std::array bounds{"0.0003 * reward", "0.0002 * reward", "0.0001 * reward"};
  for (std::size_t at = 0; at < bounds.size(); ++at) {
    const PlannerSummary& planner = summary.planners.at(at);
    Finding reward = finding_of(planner, "reward");
    reward.method = bounds.at(at);
    findings.rows.push_back(std::move(reward));
    findings.rows.push_back({.method = bounds.at(at),
                             .quantity = "risk of the route",
                             .ours = planner.risk.charged,
                             .decimals = 4});
  }
  return findings;
}

struct PublishedRun {
  double reward = 0;
  double failure_rate = 0;
};

Findings validate(const ExperimentSetting& setting, const Substitute& seabed,
                  PublishedRun published) {
  const ResultsReader results = run_study(validation_study, setting, seabed.overrides);
  const Summary summary = summarise(results);
  const PlannerSummary& planner = summary.planners.front();
  const RiskSummary& risk = planner.risk;
  Finding reward = finding_of(planner, "reward");
  reward.published = reported(published.reward);
  const auto row = [&](const char* quantity, double theirs, const Estimate& ours) {
    return Finding{.method = planner.name,
                   .quantity = quantity,
                   .published = reported(theirs),
                   .ours = ours,
                   .decimals = 4};
  };
  const double allowed = 0.001 * published.reward;
  return {.rows = {reward, row("allowed failure rate", allowed, risk.allowed),
                   row("failure rate", published.failure_rate, risk.rate),
                   row("share of the allowed risk used", published.failure_rate / allowed,
                       {.mean = risk.share_used(), .se = risk.rate.se / risk.allowed.mean})},
          .note = fmt::format("{}The verdict on the bound is: {}. Whole legs can collide here, and "
                              "only waypoints in the thesis. Reward and failures depend on where "
                              "the ledges lie, so only the verdict is expected to match.",
                              seabed.note, risk.verdict ? name(*risk.verdict) : "none"),
          .figures = campaign_figures(results, summary)};
}

Findings validate_among_ledges(const ExperimentSetting& setting) {
  Findings findings = validate(setting, substitute_in(setting.data), {64.9, 0.0208});
  findings.note +=
      "\nThe published reward would need readings of over 20 degrees on average, which the "
      "thesis's stated model does not give in 8 moves.";
  return findings;
}

Findings validate_surrounded(const ExperimentSetting& setting) {
  Substitute seabed = substitute_in(setting.data);
  seabed.overrides.emplace_back("scenario.walk=1");
  seabed.overrides.emplace_back("scenario.guard=0.09");
  seabed.overrides.emplace_back(seabed.real ? R"(scenario.ledges="north-east")"
                                            : R"(scenario.ledges="all-round")");
  seabed.note += "Made-up ledges are added to the north and east, as in the thesis.\n";
  return validate(setting, seabed, {26.4, 0.0165});
}

}  // namespace

Experiment harbor_bounds_experiment() {
  return {.name = "harbor-bounds",
          .source = "thesis Figure 4-6, at 60 s a move",
          .data = DataStanding::substitute,
          .run = compare_bounds};
}

Experiment harbor_validation_experiment() {
  return {.name = "harbor-validation",
          .source = "thesis section 4.12.2, first run, at 2 s a move",
          .data = DataStanding::substitute,
          .run = validate_among_ledges};
}

Experiment harbor_surrounded_experiment() {
  return {.name = "harbor-surrounded",
          .source = "thesis section 4.12.2, second run, at 2 s a move",
          .data = DataStanding::substitute,
          .run = validate_surrounded};
}

}  // namespace sonde
