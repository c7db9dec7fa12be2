#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/analysis/estimate.h"
#include "sonde/campaign/study.h"

namespace sonde::testing {

/// A study of built-in pieces. Its paths start at `folder`.
[[nodiscard]] Study study_of(std::string_view text, const std::vector<std::string>& overrides = {},
                             const std::filesystem::path& folder = {});

/// Every trial of one planner in the study's first case.
[[nodiscard]] std::vector<Trial> play(const Study& study, std::size_t planner = 0);

[[nodiscard]] Estimate mean_score(const std::vector<Trial>& trials);

}  // namespace sonde::testing
