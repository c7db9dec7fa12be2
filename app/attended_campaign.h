#pragma once

#include <filesystem>

#include "sonde/app/command.h"
#include "sonde/campaign/campaign.h"

namespace sonde {

/// run_to_precision() for someone at a command line: it shows progress, catches crashes, and SIGINT
/// and SIGTERM interrupt it. A further signal, a second or more after the first, ends the process
/// at once.
Progress run_attended_campaign(const Study& study, const std::filesystem::path& results,
                               CampaignOptions options, const Context& context);

}  // namespace sonde
