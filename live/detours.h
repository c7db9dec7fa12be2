#pragma once

#include <optional>
#include <span>
#include <string>

#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// A move that a crew made, as it is booked.
struct MadeMove {
  Move move;
  std::string fault;       ///< Why it was not on offer, to follow "The move ". Empty if it was.
  bool off_study = false;  ///< Whether the vehicle has no such move, whatever its budgets.
  bool risk_known = true;
};

/// Null if there is none.
[[nodiscard]] const Move* move_among(std::span<const Move> moves, Place to);

/// The moves from a place if no budget counted, not even that of moves.
[[nodiscard]] std::span<const Move> unlimited_moves(const Scenario& scenario, VehicleState state,
                                                    Arena& arena);

/// A move that the vehicle lacks reads what another to that place does. It costs what the dearest
/// move does, or more in proportion if it is longer, and has the crew's `risk` if there is one.
[[nodiscard]] MadeMove move_made(const Scenario& scenario, const VehicleState& state, Place to,
                                 std::optional<double> risk, Arena& arena);

}  // namespace sonde
