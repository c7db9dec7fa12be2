#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "sonde/core/error.h"
#include "sonde/sim/mission/allowance.h"
#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// Ways back to a base from every place within reach: the one with the fewest moves, and the
/// cheapest in each thing that is limited. Each goes on as the way from its next place does, so a
/// vehicle that can get home now still can after its next move. Threads share it.
class WayHome {
 public:
  static constexpr std::size_t most_moves = 20'000'000;

  /// Throws InputError at `where` if more than `most_moves` are within reach.
  WayHome(const Scenario& scenario, Place base, const Allowance& allowance, const Location& where);

  [[nodiscard]] Place base() const { return base_; }

  /// The fewest moves from a place to the base.
  [[nodiscard]] std::uint32_t moves_from(Place place) const {
    return trees_.front()[index(place)].moves;
  }

  /// Whether one of the ways fits what is left of the moves and the allowance.
  [[nodiscard]] bool open_from(const VehicleState& state, Arena& scratch) const;

 private:
  struct Way {
    std::uint32_t moves = std::numeric_limits<std::uint32_t>::max();  ///< The most: there is none.
    Place next{};
    double time_s = 0;
    double energy_j = 0;
    double distance_m = 0;

    [[nodiscard]] bool found() const { return moves != Way().moves; }
    bool operator==(const Way&) const = default;
  };
  using Tree = std::vector<Way>;  ///< By place.

  /// With no `cost`, the ways of fewest moves.
  [[nodiscard]] Tree grow(std::span<const VehicleState> reached, std::size_t places,
                          double Way::*cost) const;
  [[nodiscard]] bool fits(const Tree& tree, VehicleState state, Arena& scratch) const;

  std::shared_ptr<const Vehicle> vehicle_;
  Place base_;
  Allowance allowance_;
  std::vector<Tree> trees_;
};

}  // namespace sonde
