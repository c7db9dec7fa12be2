#pragma once

#include <filesystem>
#include <span>

#include "sonde/live/log_rows.h"

namespace sonde {

struct LoggedMission {
  LiveMission mission;
  LogLayout layout;  ///< Of the last file.
};

/// The mission after all that the files record; with none, at its start. Rows are taken by `step`,
/// or else by `time`, or else as they stand. Several files, such as moves and their readings, need
/// steps. Throws InputError with the file, line and cause.
[[nodiscard]] LoggedMission resume_mission(const Study& study, LiveOptions options,
                                           std::span<const std::filesystem::path> files);

}  // namespace sonde
