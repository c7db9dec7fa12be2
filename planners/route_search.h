#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sonde/planners/draft.h"
#include "sonde/sim/mission/budget.h"
#include "sonde/sim/query/evaluator.h"

namespace sonde {

struct RouteSearchOptions {
  /// Worlds added to a route's estimate each time it is tried. Left out, all of them at once.
  std::optional<std::size_t> samples;
  double exploration = 1;
  bool scaled = true;      ///< Whether `exploration` is in units of the range of rewards seen.
  bool prefer_new = true;  ///< Whether rollouts favour moves that read something new.
};

struct ScoredRoute {
  std::vector<Place> places;
  double score = 0;
};

/// Monte Carlo tree search for the fixed route with the best expected score. `draft` is at the
/// vehicle's state. `hint` is tried first, as far as it can be followed.
[[nodiscard]] ScoredRoute search_routes(const Vehicle& vehicle, Draft& draft, Evaluator& evaluator,
                                        std::span<const Place> hint,
                                        const RouteSearchOptions& options, Budget& budget, Key key);

}  // namespace sonde
