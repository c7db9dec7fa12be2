#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "sonde/planners/qdas_steps.h"

namespace sonde {

/// A node of search_routes()'s tree. Routes that reach the same state with the same readings and
/// risks share one.
struct RouteNode {
  struct Child {
    const Move* move;
    RouteNode* node;
  };

  double visits = 0;
  double total = 0;           ///< Of the rewards of the rollouts through here.
  std::span<Child> children;  ///< Listed at the second visit.
  std::size_t tried = 0;      ///< The first so many children have a node.
  bool exhausted = false;     ///< Every route from here has its final score.

  [[nodiscard]] double mean() const { return total / visits; }

  /// The upper-confidence rule (thesis equation 3.1), over the children tried and not exhausted.
  /// Null if there are none.
  [[nodiscard]] const Child* most_promising(double exploration) const {
    const double bonus = exploration * std::sqrt(2 * std::log(visits + 1));
    const Child* chosen = nullptr;
    double highest = -std::numeric_limits<double>::infinity();
    for (const Child& child : children.first(tried)) {
      const double bound = child.node->mean() + bonus / std::sqrt(child.node->visits);
      if (!child.node->exhausted && bound > highest) {
        highest = bound;
        chosen = &child;
      }
    }
    return chosen;
  }

  /// The same by a replaced step.
  [[nodiscard]] const Child* selected(const QdasSteps& steps, double exploration,
                                      RandomStream& random, Arena& scratch) const {
    const Arena::Scope scope(scratch);
    const std::span<SearchFork::Tried> open = scratch.take<SearchFork::Tried>(tried);
    std::size_t count = 0;
    for (const Child& child : children.first(tried)) {
      open[count] = {child.move, child.node->visits, child.node->mean()};
      count += child.node->exhausted ? 0 : 1;
    }
    if (count == 0) {
      return nullptr;
    }
    const std::size_t chosen = steps.selection({open.first(count), visits, exploration}, random);
    const Move* move = open[checked_choice("selection", chosen, count)].move;
    return &*std::ranges::find(children, move, &Child::move);
  }
};

}  // namespace sonde
