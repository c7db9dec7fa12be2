#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sonde/campaign/study_sweep.h"
#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// A scenario's default, placed where messages about it should point.
[[nodiscard]] Value located(Value value, const Location& where);

/// Gives a study the scenario's model, unless it or `changes` choose another. Throws InputError if
/// there is none.
void fill_in_model(Value& study, const Scenario& scenario, const Location& where,
                   std::span<const Change> changes);

/// Gives a study that has no `of` those keys of `fallback` that it lacks. Returns whether it then
/// asks just that query, and only then gives it the gauge to rank by.
[[nodiscard]] bool fill_in_query(Value& study, Value fallback);

/// A study's `planner` for this kind alone.
[[nodiscard]] Value only_planner(std::string_view kind, const Location& where);

}  // namespace sonde
