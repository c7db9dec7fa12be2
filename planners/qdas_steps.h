#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "sonde/planners/route_draft.h"
#include "sonde/sim/query/evaluator.h"

namespace sonde {

/// A node of the search tree, with the moves that have been tried there and still lead to routes
/// not yet scored. There is at least one. The search itself adds untried moves.
struct SearchFork {
  struct Tried {
    const Move* move;
    double visits;  ///< At least 1.
    double mean;    ///< Of the rewards of those visits.
  };

  std::span<const Tried> moves;
  double visits = 0;
  double exploration = 0;  ///< The planner's option, in units of reward.
};

/// The expected score if these readings are taken too, as Evaluator::score() means it: finite, and
/// with information counted from now. The search ends at a route that meets Evaluator::ceiling().
using RouteEstimator = std::function<double(std::span<const Probe> planned)>;

/// Steps to use in place of those of `qdas`; any that is left out stays as it is. Threads call them
/// at once, and they draw only from the stream or key that they get.
///
/// They choose among moves that the risk bound has admitted, and no estimate of theirs earns credit
/// with it, so none can break the bound.
struct QdasSteps {
  /// The index of the move to follow down the tree.
  std::function<std::size_t(const SearchFork&, RandomStream&)> selection;
  /// The index of the move that extends `route` below the tree. There is at least one.
  std::function<std::size_t(std::span<const Move> moves, const RouteDraft& route, RandomStream&)>
      rollout;
  /// Makes the estimator of one decision, which one thread uses. It may keep the references.
  std::function<RouteEstimator(const Situation&, Evaluator& built_in, Key)> estimator;
};

/// For the search. These two throw std::out_of_range and std::domain_error at a step's mistake.
[[nodiscard]] std::size_t checked_choice(const char* step, std::size_t chosen, std::size_t moves);
[[nodiscard]] double checked_estimate(double estimate);

}  // namespace sonde
