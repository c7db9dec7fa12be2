#pragma once

#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include "sonde/sim/mission/problem.h"

namespace sonde {

/// What the vehicles of a fleet tell one another.
enum class Sharing {
  plans,  ///< Their readings, and the move that each is making.
  readings,
  nothing,
};

/// A mission as a whole. Each planner gets one Problem of it: one vehicle and one query.
struct Operation {
  /// The time during which one query is asked.
  struct Phase {
    std::vector<Problem> vehicles;  ///< They share a prior and a query.
    /// It begins at the first of these, or once the query before it has reached its `until`.
    std::uint64_t after_moves = std::numeric_limits<std::uint64_t>::max();
    double after_s = std::numeric_limits<double>::infinity();
  };

  std::vector<Phase> phases;
  Sharing sharing = Sharing::plans;
  double delay_s = 0;  ///< From taking a reading to hearing of it.
  double loss = 0;     ///< The chance that what a move read at a site is never heard of.

  /// The last query, which scores the mission, with the first vehicle.
  [[nodiscard]] const Problem& scored() const { return phases.back().vehicles.front(); }

  [[nodiscard]] std::size_t vehicles() const { return phases.front().vehicles.size(); }
  [[nodiscard]] const Scenario& scenario(std::size_t vehicle) const {
    return *phases.front().vehicles[vehicle].scenario;
  }

  /// Of all the vehicles together.
  [[nodiscard]] std::uint32_t moves() const {
    const std::vector<Problem>& fleet = phases.front().vehicles;
    return std::transform_reduce(fleet.begin(), fleet.end(), 0U, std::plus{},
                                 [](const Problem& one) { return one.scenario->start.moves_left; });
  }

  /// See Problem::plain.
  [[nodiscard]] bool plain() const {
    return phases.size() == 1 && vehicles() == 1 && delay_s == 0 && loss == 0;
  }
};

}  // namespace sonde
