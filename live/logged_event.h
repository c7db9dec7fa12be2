#pragma once

#include "sonde/live/log_rows.h"

namespace sonde {

/// Tells the mission of a row that has an `event`, and gives whether a move began. Throws
/// InputError, and then nothing has changed.
bool play_event(const LogRow& row, std::size_t vehicle, LiveMission& mission);

}  // namespace sonde
