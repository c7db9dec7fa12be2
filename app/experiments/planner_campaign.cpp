#include "sonde/app/experiments/planner_campaign.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "sonde/analysis/number_text.h"
#include "sonde/analysis/report/map_visits.h"
#include "sonde/analysis/report/replay.h"
#include "sonde/analysis/report/sections.h"
#include "sonde/app/attended_campaign.h"
#include "sonde/app/campaign_flags.h"

namespace sonde {
namespace {

std::string first_pair_text(const Summary& summary) {
  if (summary.pairs.empty()) {
    return "";
  }
  const PairSummary& pair = summary.pairs.front();
  return fmt::format("{}, from seed {}, {} - {} = {}, 95% interval {}.\n",
                     summary.same_worlds() ? "On the same worlds" : "Trial by trial",
                     summary.files.front().header.seed, pair.a, pair.b,
                     fixed_text(pair.merit_difference.mean, 3),
                     interval_text(pair.merit_difference, 3));
}

Findings findings_of(const PlannerCampaign& campaign, const ResultsReader& results) {
  const Summary summary = summarise(results);
  Findings findings{.note = first_pair_text(summary) + campaign.note,
                    .figures = campaign_figures(results, summary)};
  for (const PlannerSummary& planner : summary.planners) {
    Finding& row = findings.rows.emplace_back(finding_of(planner, campaign.quantity));
    if (const auto published = campaign.published.find(planner.name);
        published != campaign.published.end()) {
      row.published = published->second;
    }
  }
  return findings;
}

}  // namespace

Study study_of(std::string_view text, const ExperimentSetting& setting,
               std::vector<std::string> overrides) {
  if (setting.quick()) {
    overrides.emplace_back("trials=1");
  }
  std::ranges::copy(study_overrides(setting.arguments), std::back_inserter(overrides));
  return parse_study(text, setting.name + ".toml", setting.data, setting.context.registry,
                     overrides);
}

ResultsReader run_study(std::string_view text, const ExperimentSetting& setting,
                        std::vector<std::string> overrides) {
  return run_study(study_of(text, setting, std::move(overrides)), setting);
}

ResultsReader run_study(const Study& study, const ExperimentSetting& setting) {
  const std::filesystem::path file = setting.out / (setting.name + ".h5");
  const CampaignOptions options = campaign_options(setting.arguments);
  if (!run_attended_campaign(study, file, options, setting.context).complete()) {
    throw Interrupted();
  }
  return ResultsReader(file);
}

Finding finding_of(const PlannerSummary& planner, const std::string& quantity) {
  return {.method = planner.name,
          .quantity = quantity,
          .ours = planner.merit,
          .cpu_seconds = planner.cpu_seconds,
          .missions = {{planner.trials, planner.errors, planner.cpu_seconds_per_move}}};
}

Estimate pooled_step(std::span<const ScoreCurve> curves, std::string_view name, std::size_t step) {
  RunningMean cases;
  Estimate last;
  for (const ScoreCurve& curve : curves) {
    if (curve.name == name && step < curve.steps.size()) {
      last = curve.steps[step];
      cases.add(last.mean);
    }
  }
  const Estimate all = cases.estimate();
  return all.count > 1 ? all : last;
}

Estimate as_share(Estimate estimate) {
  estimate.low = std::clamp(estimate.low, 0.0, 1.0);
  estimate.high = std::clamp(estimate.high, 0.0, 1.0);
  return estimate;
}

std::vector<Figure> figures_in(std::initializer_list<Section> sections) {
  std::vector<Figure> figures;
  for (const Section& section : sections) {
    for (const Section::Part& part : section.parts) {
      if (const Figure* figure = std::get_if<Figure>(&part)) {
        figures.push_back(*figure);
      }
    }
  }
  return figures;
}

std::vector<Figure> campaign_figures(const ResultsReader& results, const Summary& summary) {
  const MapDrawings maps(results);
  return figures_in({replay_section(results, maps), visits_section(results, maps),
                     progress_section(summary, score_curves(results)),
                     gauges_section(summary, results), cpu_section(summary)});
}

Experiment::Run planner_campaign(PlannerCampaign campaign) {
  return [campaign = std::move(campaign)](const ExperimentSetting& setting) {
    return findings_of(campaign, run_study(campaign.study, setting));
  };
}

}  // namespace sonde
