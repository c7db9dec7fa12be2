#pragma once

#include <string_view>

namespace sonde {

/// A key that Scenario::default_query may have besides those of `[query]`. It lists the kinds of
/// planner that are made for that query. A study that asks it and names no planner gets the first
/// that applies.
inline constexpr std::string_view specialists_key = "specialists";

}  // namespace sonde
