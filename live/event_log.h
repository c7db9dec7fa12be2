#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "sonde/live/log_rows.h"
#include "sonde/store/staged_file.h"

namespace sonde {

/// Adds events to a mission's log, so that resume_mission() gives the same mission. The log gains
/// any columns that they need, in front of its own.
class EventLog {
 public:
  /// Takes the sole right to write the file, and makes it if need be. Throws InputError.
  explicit EventLog(const std::filesystem::path& file);

  /// Goes on from the file as it was read. `setup` must outlive this.
  void resume(LogLayout layout, const LiveSetup& setup);

  /// The row, which has an `event` and names its attribute, is on the disk once this returns.
  /// Throws std::runtime_error, and then has added no part of it.
  void append(const LogRow& row);

 private:
  using Cells = std::map<std::string, std::string>;  ///< By column, as they are written.

  [[nodiscard]] bool has(const std::string& column) const;
  [[nodiscard]] Cells cells_of(const LogRow& row) const;
  void add_columns(const std::vector<std::string>& names);

  std::filesystem::path file_;
  StagedFile staged_;
  LogLayout layout_;
  const LiveSetup* setup_ = nullptr;
  bool wide_ = false;
};

}  // namespace sonde
