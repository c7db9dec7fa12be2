#pragma once

#include <memory>
#include <span>
#include <utility>

#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// A vehicle that has only the given moves from one state. It keeps its own copy of them.
class OfferedMoves final : public Vehicle {
 public:
  OfferedMoves(std::shared_ptr<const Vehicle> whole, const VehicleState& state,
               std::span<const Move> offered)
      : whole_(std::move(whole)), state_(state.hash()), offered_(lasting_.copy(offered)) {
    for (Move& move : offered_) {
      move.probes = lasting_.copy(move.probes);
    }
  }

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state,
                                            Arena& arena) const override {
    return state.hash() == state_ ? offered_ : whole_->moves(state, arena);
  }
  [[nodiscard]] Move dearest() const override { return whole_->dearest(); }
  [[nodiscard]] bool steady() const override { return whole_->steady(); }

 private:
  std::shared_ptr<const Vehicle> whole_;
  std::uint64_t state_;
  Arena lasting_;
  std::span<Move> offered_;
};

}  // namespace sonde
