#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace sonde {

/// The missions that crashed earlier runs of a campaign, kept in a hidden file beside its results
/// until those hold them. Only the results' one writer may change it.
class CrashLog {
 public:
  static constexpr int called_exit = 0;  ///< In place of a signal.

  explicit CrashLog(const std::filesystem::path& results);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Words how the mission crashed, if it did.
  [[nodiscard]] std::optional<std::string> cause(std::uint64_t mission) const;

  void clear();

  /// Clears the log if every crash is among the first `missions`.
  void clear_if_within(std::uint64_t missions);

  /// Adds to the log at `path`, and returns whether it could. Safe in a signal handler.
  static bool append(const char* path, std::uint64_t mission, int signal);

 private:
  std::filesystem::path path_;
  std::map<std::uint64_t, int> signals_;  ///< By mission.
};

}  // namespace sonde
