#pragma once

#include <cstddef>
#include <iosfwd>

#include "sonde/live/adviser.h"
#include "sonde/live/event_log.h"

namespace sonde {

inline constexpr std::size_t longest_follow_line = 65'536;

/// Answers each line of JSON with one line, until the input ends. A bad line gets an error and
/// changes nothing. An event is in `log`, if there is one, before it is acknowledged.
/// Throws std::runtime_error if that or `out` cannot be written.
void follow_mission(Adviser& adviser, EventLog* log, std::istream& in, std::ostream& out);

}  // namespace sonde
