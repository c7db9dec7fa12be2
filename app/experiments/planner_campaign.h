#pragma once

#include <map>
#include <string>
#include <string_view>

#include "sonde/app/experiments/experiment.h"

namespace sonde {

struct PlannerCampaign {
  std::string_view study;  ///< Of one case. Its paths start at the folder of outside data.
  std::string quantity;    ///< What a planner's merit means.
  std::map<std::string, Estimate> published;  ///< By planner.
  std::string note;
};

/// Runs the study into NAME.h5, and finds each planner's merit. It also compares the first two.
[[nodiscard]] Experiment::Run planner_campaign(PlannerCampaign campaign);

}  // namespace sonde
