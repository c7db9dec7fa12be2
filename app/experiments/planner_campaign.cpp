#include "sonde/app/experiments/planner_campaign.h"

#include <fmt/core.h>

#include "sonde/analysis/number_text.h"
#include "sonde/analysis/report/map_visits.h"
#include "sonde/analysis/report/replay.h"
#include "sonde/analysis/report/sections.h"
#include "sonde/app/attended_campaign.h"
#include "sonde/app/campaign_flags.h"

namespace sonde {
namespace {

ResultsReader run_study(std::string_view text, const ExperimentSetting& setting) {
  const Study study = parse_study(text, setting.name + ".toml", setting.data,
                                  setting.context.registry, study_overrides(setting.arguments));
  const std::filesystem::path file = setting.out / (setting.name + ".h5");
  const CampaignOptions options = campaign_options(setting.arguments);
  if (!run_attended_campaign(study, file, options, setting.context).complete()) {
    throw Interrupted();
  }
  return ResultsReader(file);
}

std::string first_pair_text(const Summary& summary) {
  if (summary.pairs.empty()) {
    return "";
  }
  const PairSummary& pair = summary.pairs.front();
  return fmt::format("On the same worlds, from seed {}, {} - {} = {}, 95% interval {}.\n",
                     summary.files.front().header.seed, pair.a, pair.b,
                     fixed_text(pair.merit_difference.mean, 3),
                     interval_text(pair.merit_difference, 3));
}

Findings findings_of(const PlannerCampaign& campaign, const ResultsReader& results) {
  const Summary summary = summarise(results);
  Findings findings{.note = first_pair_text(summary) + campaign.note};
  for (const PlannerSummary& planner : summary.planners) {
    const auto published = campaign.published.find(planner.name);
    findings.rows.push_back(
        {.method = planner.name,
         .quantity = campaign.quantity,
         .published = published == campaign.published.end() ? Estimate() : published->second,
         .ours = planner.merit,
         .cpu_seconds = planner.cpu_seconds,
         .missions = {{planner.trials, planner.errors, planner.cpu_seconds_per_move}}});
  }
  const MapDrawings maps(results);
  for (const Section& section :
       {replay_section(results, maps), visits_section(results, maps),
        progress_section(summary, score_curves(results)), cpu_section(summary)}) {
    for (const Section::Part& part : section.parts) {
      findings.figures.push_back(std::get<Figure>(part));
    }
  }
  return findings;
}

}  // namespace

Experiment::Run planner_campaign(PlannerCampaign campaign) {
  return [campaign = std::move(campaign)](const ExperimentSetting& setting) {
    return findings_of(campaign, run_study(campaign.study, setting));
  };
}

}  // namespace sonde
