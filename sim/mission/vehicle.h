#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "sonde/core/arena.h"
#include "sonde/sim/world/reading.h"

namespace sonde {

struct Move {
  Place to{};
  std::uint32_t condition = 0;  ///< On arrival; see VehicleState.
  double duration_s = 0;
  double energy_j = 0;
  double distance_m = 0;
  double risk = 0;  ///< The chance that the vehicle is lost on the way is no more than this.
  std::span<const Probe> probes;  ///< Read by the time the vehicle arrives.
};

/// What a planner knows of a vehicle.
struct VehicleState {
  Place place{};
  std::uint32_t moves_left = 0;
  /// Whatever else decides a vehicle's moves, such as its charge, in a code of the vehicle's own.
  std::uint32_t condition = 0;
  bool metered = false;  ///< Whether the time, energy or distance so far can close a move.
  double time_s = 0;
  double energy_j = 0;
  double distance_m = 0;
  double risk = 0;  ///< Summed over the moves so far.

  [[nodiscard]] VehicleState after(const Move& move) const {
    return {.place = move.to,
            .moves_left = moves_left - 1,
            .condition = move.condition,
            .metered = metered,
            .time_s = time_s + move.duration_s,
            .energy_j = energy_j + move.energy_j,
            .distance_m = distance_m + move.distance_m,
            .risk = risk + move.risk};
  }

  /// Equal for states from which the same routes are open.
  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t mixed = scramble(~(index(place) << 32 | moves_left));
    if (condition != 0) {
      mixed = scramble(mixed + condition);
    }
    if (metered) {
      for (const double spent : {time_s, energy_j, distance_m}) {
        mixed = scramble(mixed ^ std::bit_cast<std::uint64_t>(spent));
      }
    }
    return mixed;
  }
};

/// The moves that are possible. It never sees the belief, and threads share it.
class Vehicle {
 public:
  virtual ~Vehicle() = default;

  /// At most one move to each place, in a fixed order; none once no moves are left.
  /// They are the vehicle's own, or live in `arena`.
  [[nodiscard]] virtual std::span<const Move> moves(const VehicleState& state,
                                                    Arena& arena) const = 0;

  /// No move takes more time, energy, distance or risk than this.
  [[nodiscard]] virtual Move dearest() const = 0;

  /// Whether the place alone decides where it can go next, and in what time, energy and distance.
  [[nodiscard]] virtual bool steady() const { return true; }

  /// The same vehicle with no budget to keep to, and no base to return to.
  [[nodiscard]] virtual const Vehicle& unrationed() const { return *this; }
};

}  // namespace sonde
