#pragma once

#include <string>
#include <vector>

#include "sonde/app/command.h"
#include "sonde/campaign/campaign.h"

namespace sonde {

// The flags of every command that runs a campaign, and what they are read into.

[[nodiscard]] std::vector<Flag> campaign_flags();
[[nodiscard]] std::vector<std::string> study_overrides(const Arguments& arguments);
[[nodiscard]] CampaignOptions campaign_options(const Arguments& arguments);

}  // namespace sonde
