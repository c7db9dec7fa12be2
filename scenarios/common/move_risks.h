#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "sonde/scenarios/common/voyage.h"

namespace sonde {

/// Bounds the chance that a drifting vehicle is lost on a move. Threads share it.
class MoveRisks {
 public:
  /// `guard` is as in Navigation.
  MoveRisks(std::shared_ptr<const Voyage> voyage, double guard);

  /// `move` counts from 0.
  [[nodiscard]] double operator()(std::size_t move, Place from, Place to) const;

  /// Whether the move collides even with no random error.
  [[nodiscard]] bool blocked(std::size_t move, Place from, Place to) const;

 private:
  /// The obstacles at the worst of a range of errors in height, and the chance of that range.
  struct Rung {
    const Obstacles* obstacles = nullptr;
    double chance = 0;
  };

  [[nodiscard]] double guarded(double risk) const;

  std::shared_ptr<const Voyage> voyage_;
  double guard_;
  std::vector<Rung> rungs_;
  double below_rungs_ = 0;  ///< The chance of an error that no rung covers.
};

}  // namespace sonde
