#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>

#include "sonde/sim/mission/trial.h"

namespace sonde {

/// The signal with which each mission crashed, by the mission's number.
using Crashes = std::map<std::uint64_t, int>;

/// The error that is recorded for a mission, if it is one of these.
[[nodiscard]] std::optional<Trial> crashed_trial(const Crashes& crashes, std::uint64_t mission);

/// The missions that crashed earlier runs of a campaign, kept in a hidden file beside its results
/// until those hold them. Only the results' one writer may change it.
class CrashLog {
 public:
  static constexpr int called_exit = 0;  ///< In place of a signal.

  explicit CrashLog(const std::filesystem::path& results);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const Crashes& crashes() const { return signals_; }

  /// Clears the log if every crash is among the first `missions`.
  void clear_if_within(std::uint64_t missions);

  /// Adds to the log at `path`, if it can. Safe in a signal handler.
  static void append(const char* path, std::uint64_t mission, int signal);

 private:
  std::filesystem::path path_;
  Crashes signals_;
};

}  // namespace sonde
