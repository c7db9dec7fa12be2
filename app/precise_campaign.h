#pragma once

#include <filesystem>

#include "sonde/campaign/campaign.h"

namespace sonde {

/// run_campaign(), but if the study has a precision it goes from look to look, and stops at the
/// first that reaches it, or else at `study.trials`. Progress is then towards the next look.
Progress run_to_precision(Study study, const std::filesystem::path& results,
                          CampaignOptions options = {});

}  // namespace sonde
