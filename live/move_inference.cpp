#include "sonde/live/move_inference.h"

#include <algorithm>
#include <tuple>

#include "sonde/live/detours.h"

namespace sonde {
namespace {

/// How many of the vehicle's next rows a move accounts for, and whether it reads no more.
std::pair<std::size_t, bool> rows_explained(const Move& move, std::span<const LogRow> rows,
                                            bool fleet) {
  const LogRow& first = rows.front();
  std::vector<Probe> probes(move.probes.begin(), move.probes.end());
  std::size_t taken = 0;
  for (const LogRow& row : rows) {
    if (fleet && row.vehicle != first.vehicle) {
      continue;
    }
    if (row.step != first.step || !row.to.empty() || !take_readings(row, probes)) {
      break;
    }
    ++taken;
  }
  return {taken, probes.empty()};
}

}  // namespace

bool take_readings(const LogRow& row, std::vector<Probe>& probes) {
  bool any = false;
  for (const LoggedReading& reading : row.readings) {
    const auto probe =
        std::ranges::find_if(probes, [&](const Probe& one) { return reading.name.fits(one); });
    if (probe != probes.end()) {
      probes.erase(probe);
      any = true;
    } else if (reading.meant) {
      return false;
    }
  }
  return any;
}

std::vector<std::string> places_that_fit(const LiveMission& mission, std::size_t vehicle,
                                         std::span<const LogRow> rows, const std::string& site) {
  const Scenario& scenario = mission.setup().operation().scenario(vehicle);
  std::tuple<std::size_t, bool, bool> best{1, false, false};
  std::vector<std::string> places;
  Arena arena;
  for (const Move& move : unlimited_moves(scenario, mission.state(vehicle), arena)) {
    const auto [taken, whole] = rows_explained(move, rows, mission.setup().vehicles.size() > 1);
    const std::string& place = scenario.places[index(move.to)];
    const std::tuple rank(taken, whole, place == site);
    if (rank > best) {
      best = rank;
      places.clear();
    }
    if (rank == best) {
      places.push_back(place);
    }
  }
  return places;
}

}  // namespace sonde
