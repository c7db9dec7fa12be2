#pragma once

#include <array>
#include <string>
#include <vector>

#include "sonde/core/options.h"
#include "sonde/core/table.h"
#include "sonde/scenarios/seep_field/dive_vehicle.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// What sonar shows of a site, as the names of columns.
inline constexpr std::array seep_signs{"mound", "pockmark", "fault", "backscatter"};

// Each of these throws InputError.

/// The user's `sites`, or else those of the Margin of `seed`.
[[nodiscard]] Table seep_table(const Options& options);

/// The sites with their known columns, which include `surveyed` and none of the `sensed`.
[[nodiscard]] Domain read_seep_sites(const Table& table, const std::vector<std::string>& sensed);

/// Each attribute at the surveyed sites, with the noise of its sensor.
[[nodiscard]] std::vector<Reading> read_earlier_dives(const Table& table, const Domain& domain);

[[nodiscard]] std::vector<DiveVehicle::Dive> read_dives(const Table& table, bool with_clusters);

}  // namespace sonde
