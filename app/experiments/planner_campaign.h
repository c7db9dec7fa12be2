#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include "sonde/analysis/score_curve.h"
#include "sonde/analysis/summary.h"
#include "sonde/app/experiments/experiment.h"
#include "sonde/campaign/study.h"

namespace sonde {

struct PlannerCampaign {
  std::string_view study;  ///< Of one case. Its paths start at the folder of outside data.
  std::string quantity;    ///< What a planner's merit means.
  std::map<std::string, Estimate> published;  ///< By planner.
  std::string note;
};

/// Runs the study into NAME.h5, and finds each planner's merit. It also compares the first two.
[[nodiscard]] Experiment::Run planner_campaign(PlannerCampaign campaign);

// Its parts, for experiments with other findings.

/// With these changes, and then those that the flags ask for.
[[nodiscard]] Study study_of(std::string_view text, const ExperimentSetting& setting,
                             std::vector<std::string> overrides = {});

/// Runs the study into NAME.h5.
[[nodiscard]] ResultsReader run_study(const Study& study, const ExperimentSetting& setting);
[[nodiscard]] ResultsReader run_study(std::string_view text, const ExperimentSetting& setting,
                                      std::vector<std::string> overrides = {});

/// The planner's merit, with nothing published beside it.
[[nodiscard]] Finding finding_of(const PlannerSummary& planner, const std::string& quantity);

/// Over the planner's cases, or over its trials if it has one case.
[[nodiscard]] Estimate pooled_step(std::span<const ScoreCurve> curves, std::string_view name,
                                   std::size_t step);

/// With its interval cut to what a share can be. One from a few values may reach far beyond that.
[[nodiscard]] Estimate as_share(Estimate estimate);

[[nodiscard]] std::vector<Figure> figures_in(std::initializer_list<Section> sections);

[[nodiscard]] std::vector<Figure> campaign_figures(const ResultsReader& results,
                                                   const Summary& summary);

}  // namespace sonde
