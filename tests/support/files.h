#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <optional>
#include <string_view>

namespace sonde::testing {

/// A fresh folder that is removed with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Returns the new file's path.
  std::filesystem::path write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

/// The folder that SONDE_DATA names, which holds `reference/` and `data/`.
[[nodiscard]] std::optional<std::filesystem::path> outside_data();

}  // namespace sonde::testing

#define SKIP_WITHOUT_OUTSIDE_DATA()          \
  if (!::sonde::testing::outside_data()) {   \
    GTEST_SKIP() << "SONDE_DATA is not set"; \
  }
