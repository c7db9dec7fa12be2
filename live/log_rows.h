#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sonde/live/live_mission.h"
#include "sonde/live/named_readings.h"

namespace sonde {

/// Holds LogRow::event. Many a cruise's log has a column "event" of its own.
inline constexpr const char* event_column = "sonde_event";

struct LoggedReading {
  ProbeName name;
  std::optional<Answer> value;
  bool meant = true;  ///< False for an empty cell that counts only if the move reads it.
};

/// A row of a log, whether that is long or wide. What it leaves out is empty.
struct LogRow {
  Location where;
  std::string vehicle;
  std::optional<double> step;
  std::optional<double> time_s;
  std::optional<double> day;  ///< See dates_of_rows().
  std::string to;
  MoveDetails details;
  bool failed = false;
  std::vector<LoggedReading> readings;
  /// Given, the row is just this one event: departed, arrived, reading, missed, lost or query.
  std::string event;
};

/// How a log is written, so that more rows can be written like it.
struct LogLayout {
  std::vector<std::string> columns;  ///< In our spelling.
  std::vector<std::string> written;  ///< In the file's.
  char separator = ',';
  std::map<std::string, std::string> labels;  ///< The rows' planner, case and trial.

  /// Whether it has a column for each attribute, in place of `value`.
  [[nodiscard]] bool wide(const Domain& domain) const;

  /// Fills in the advice's `log_header` and `log_rows`, with any further columns that they need.
  void suggest_rows(Advice& advice, const LiveSetup& setup) const;
};

struct LogFile {
  LogLayout layout;
  std::vector<LogRow> rows;  ///< In the order of the file.
};

/// Keeps the rows of the planner, case and trial in `options`. If the file has just one planner or
/// case, and `options` has none, it takes that. Throws InputError.
[[nodiscard]] LogFile read_log_file(const std::filesystem::path& file, const Study& study,
                                    LiveOptions& options);

}  // namespace sonde
