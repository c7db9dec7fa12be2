#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sonde/scenarios/common/lattice.h"
#include "sonde/scenarios/common/site_sensors.h"
#include "sonde/scenarios/lunar_ice/sunlight.h"
#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// A rover that rests, or drives to a neighbouring site and drills there if it can afford to. Its
/// battery charges only while it stands in light. It offers only moves after which some way of
/// resting and driving keeps the battery from running out, until `outlive_days` past the longest
/// mission. Times are rounded up to hours, and charge is rounded down.
class SolarRover final : public Vehicle {
 public:
  [[nodiscard]] static std::vector<Option> options();

  /// Throws InputError.
  SolarRover(const Options& options, const PolarTerrain& terrain, const Lattice& sites,
             SiteSensors sensors);

  /// With a full battery. None if the rover could not survive from there.
  [[nodiscard]] std::optional<VehicleState> landed_at(Place place) const;

  /// The most hours on end that the panel is unlit here, while the rover must survive.
  [[nodiscard]] int longest_night(Place place) const;

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state, Arena& arena) const override;
  [[nodiscard]] Move dearest() const override { return dearest_; }
  [[nodiscard]] bool steady() const override { return false; }

 private:
  /// Charge is counted in parts of a full battery. With the hour, it is the vehicle's condition.
  static constexpr int full = 60'000;
  static constexpr int hopeless = full + 1;

  struct Drive {
    Move move;  ///< Without the drill.
    int hours = 0;
    int charge = 0;
  };

  /// Standing still, at rest or drilling.
  struct Stay {
    int hours = 0;
    double energy_j = 0;
    int dark_gain = 0;  ///< Of charge in an hour.
    int lit_gain = 0;
  };

  void add_drives(const Options& options, const PolarTerrain& terrain, const Lattice& sites);
  void add_light(const Options& options, const PolarTerrain& terrain, const Lattice& sites);
  void find_needs();

  [[nodiscard]] std::size_t slot(Place place, int hour) const {
    return index(place) * static_cast<std::size_t>(hours_) + static_cast<std::size_t>(hour);
  }
  [[nodiscard]] int need(Place place, int hour) const {
    return hour < hours_ ? needs_[slot(place, hour)] : 0;
  }
  [[nodiscard]] int gain(const Stay& stay, Place place, int hour) const {
    return hour < hours_ && lit_[slot(place, hour)] ? stay.lit_gain : stay.dark_gain;
  }

  /// The condition after a stay, if the rover can survive from it.
  [[nodiscard]] std::optional<std::uint32_t> after(const Stay& stay, Place place, int hour,
                                                   int charge) const;

  SiteSensors sensors_;
  std::uint32_t moves_;
  Stay rest_;
  Stay drill_;
  Move dearest_;
  int hours_ = 0;                           ///< For which it must survive.
  std::vector<std::vector<Drive>> drives_;  ///< From each place.
  std::vector<bool> lit_;                   ///< By slot: whether the panel is lit all that hour,
  std::vector<std::uint16_t> needs_;        ///< and the least charge that survives from its start.
};

}  // namespace sonde
