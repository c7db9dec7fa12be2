#pragma once

#include <span>
#include <vector>

#include "sonde/core/options.h"
#include "sonde/sim/mission/operation.h"

namespace sonde {

inline constexpr std::size_t most_vehicles = 64;
inline constexpr std::size_t most_queries = 16;

/// The keys of `[mission]`: ration_options(), and those that read_mission() takes.
[[nodiscard]] std::span<const Option> mission_options();

/// An operation with no phases yet.
[[nodiscard]] Operation read_mission(const Options& mission);

/// The keys of `[[next_query]]`: a query's, and those that read_phase() takes.
[[nodiscard]] std::span<const Option> next_query_options();

/// A phase with no vehicles yet. `settles` is whether the query before it has an `until`.
[[nodiscard]] Operation::Phase read_phase(const Options& query, bool settles);

/// Throws InputError if the vehicle or the mission leaves the query no meaning.
void check_query_suits(const Options& query, const Problem& problem);

/// No mission of this vehicle lasts more seconds.
[[nodiscard]] double longest_time(const Scenario& scenario, const Options& mission);

/// Throws InputError if a query would be asked only after the last move, which ends by `longest_s`.
/// There is one for each phase.
void check_changes_come(std::span<const Options> queries, const Operation& operation,
                        double longest_s);

/// The tables of a section such as `[[vehicle]]`, which may also be written as one `[vehicle]`.
[[nodiscard]] Value::List tables_of(const Value& study, std::string_view section);

/// The sections as they apply to one vehicle, unchecked.
struct VehicleSettings {
  Value scenario;
  Value mission;
};

/// Each `[[vehicle]]` over `[scenario]` and `[mission]`, or just those. `declared` are the
/// scenario's keys. Every vehicle lists the sensors of all, with those of the others `off`, so that
/// all have the same attributes. Throws InputError.
[[nodiscard]] std::vector<VehicleSettings> fleet_settings(const Value& study,
                                                          std::span<const Option> declared);

/// Throws InputError at `where` unless the two vehicles read one world.
void check_same_world(const Scenario& first, const Scenario& other, const Location& where);

/// Adds what a further vehicle knows at the start. Throws InputError if that contradicts `known`.
void add_known(const Scenario& vehicle, const Location& where, std::vector<Reading>& known);

}  // namespace sonde
