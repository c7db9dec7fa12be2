#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <optional>
#include <string_view>

#include "sonde/core/scratch_folder.h"

namespace sonde::testing {

struct TemporaryFolder : ScratchFolder {
  /// Returns the new file's path.
  std::filesystem::path write(std::string_view name, std::string_view content) const;
};

/// The folder that SONDE_DATA names, which holds `reference/` and `data/`.
[[nodiscard]] std::optional<std::filesystem::path> outside_data();

}  // namespace sonde::testing

#define SKIP_WITHOUT_OUTSIDE_DATA()          \
  if (!::sonde::testing::outside_data()) {   \
    GTEST_SKIP() << "SONDE_DATA is not set"; \
  }
