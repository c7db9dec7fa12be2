#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "sonde/scenarios/common/free_vehicle.h"

namespace sonde {

/// Dives at any site, at that site's risk. Its condition is the set of clusters that it has been
/// in, and it never goes back to one that it has left.
class DiveVehicle final : public Vehicle {
 public:
  struct Dive {
    double risk = 0;
    std::uint32_t cluster = 0;  ///< One bit, or none if the site is always open.
  };

  /// There is a dive for each of the sites, of which there is at least one.
  DiveVehicle(FreeVehicle free, std::vector<Dive> dives)
      : free_(std::move(free)), dives_(std::move(dives)) {}

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state, Arena& arena) const override;
  [[nodiscard]] Move dearest() const override;
  [[nodiscard]] bool steady() const override;

  [[nodiscard]] std::uint32_t cluster_at(Place place) const {
    return index(place) < dives_.size() ? dives_[index(place)].cluster : 0;
  }

 private:
  FreeVehicle free_;
  std::vector<Dive> dives_;
};

}  // namespace sonde
