#pragma once

// Finds the graphs with the best scores (thesis chapter 6).

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "sonde/models/acygp/structure/constraints.h"
#include "sonde/models/acygp/structure/graph.h"

namespace sonde {

enum class SearchMethod {
  automatic,           ///< A*BC, or tabu search for a wide problem. A trainer may do better.
  a_star,              ///< Fits every allowed family first.
  bounding_conflicts,  ///< A*BC: fits a family only if those fitted so far cannot rule it out.
  tabu,                ///< A local search, which may miss the best graph.
};

/// What A*BC fits when the parents with the best bound have not been fitted (thesis 6.6.4, 6.11.1).
enum class EvaluationRule {
  wide,          ///< Those and many weak ones, then fewer while they stay the best. It is our own.
  active,        ///< Those and one or two weak ones; then those alone, if they are still the best.
  best_parents,  ///< Those parents.
  until_exact,   ///< Those, and each next best, until the best have been fitted.
};

struct TabuOptions {
  std::size_t restarts = 4;
  std::size_t most_steps = std::numeric_limits<std::size_t>::max();  ///< From each start.
  std::size_t patience = 20;  ///< It starts again after this many steps in a row with no gain.
};

struct SearchOptions {
  SearchMethod method = SearchMethod::automatic;
  EvaluationRule rule = EvaluationRule::wide;
  TabuOptions tabu;
  std::size_t structures = 1;  ///< How many of the best graphs to list; at least 1.
  std::uint64_t seed = 1;      ///< Of tabu search's restarts.
  /// An allowed graph for tabu search to start from. Left empty, it is that of the required edges.
  Graph start;
  const std::atomic<bool>* interrupt = nullptr;  ///< Once set, the search throws Interrupted.
};

struct SearchResult {
  std::vector<ScoredGraph> structures;  ///< Best first, all different, and never none.
  bool optimal = true;                  ///< Whether the search was an exact one.
  std::size_t families_fitted = 0;
};

/// The most attributes whose subsets an exact search would tabulate.
[[nodiscard]] std::size_t search_width(const Constraints& constraints);

/// The time and memory of an exact search double with each attribute that could share a cycle, and
/// with each optional parent of one child. Wider problems than this get tabu search by default.
inline constexpr std::size_t widest_automatic_search = 14;
/// An exact search of a wider problem than this is refused with an InputError.
inline constexpr std::size_t widest_exact_search = 18;

/// Asks `scorer` for each likelihood at most once, and never for that of a known attribute. To get
/// a bound, A*BC may ask about more parents than `most_parents`.
///
///     const Graph best = search_structures(Constraints(spec), trainer).structures[0].graph;
[[nodiscard]] SearchResult search_structures(const Constraints& constraints, FamilyScorer& scorer,
                                             const SearchOptions& options = {});

}  // namespace sonde
