#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sonde/planners/qdas_steps.h"
#include "sonde/planners/route_draft.h"
#include "sonde/sim/mission/budget.h"
#include "sonde/sim/mission/goal.h"
#include "sonde/sim/query/evaluator.h"

namespace sonde {

struct RouteSearchOptions {
  /// Worlds added to a route's estimate each time it is tried. Left out, all of them at once.
  std::optional<std::size_t> samples;
  double exploration = 1;
  bool scaled = true;      ///< Whether `exploration` is in units of the range of rewards seen.
  bool prefer_new = true;  ///< Whether rollouts favour moves that read something new.
  QdasSteps steps;
};

struct RouteProblem {
  RouteDraft& draft;  ///< At the vehicle's state.
  Evaluator& evaluator;
  Evaluator& crediting;  ///< For a risk bound: of the mission's own query, over all outcomes.
  const Goal& goal;
  double earned = 0;            ///< Added to the evaluator's scores.
  std::span<const Place> hint;  ///< Tried first, as far as it can be followed.
  RouteEstimator estimator;     ///< If there is one, it scores routes in place of `evaluator`.
};

struct ScoredRoute {
  std::vector<Place> places;
  std::vector<Probe> probes;
  double reward = 0;
};

/// Monte Carlo tree search for the best fixed route. Under `until`, a route ends where its expected
/// score meets the threshold.
[[nodiscard]] ScoredRoute search_routes(const RouteProblem& problem,
                                        const RouteSearchOptions& options, Budget& budget, Key key);

}  // namespace sonde
