#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sonde/planners/adaptive/guide.h"
#include "sonde/planners/adaptive/payoff.h"
#include "sonde/planners/adaptive/route_polish.h"
#include "sonde/planners/survival.h"

namespace sonde {

/// The way that a policy search has come, and the payoff of going on from there without branching.
/// Each `chance` is that of getting there, which only a replay needs.
class PolicyPath {
 public:
  struct Setting {
    Evaluator& evaluator;
    Guide& guide;
    RouteDraft& draft;
    Payoff payoff;
    bool listed = false;  ///< Whether the belief lists its worlds, and so its exact readings too.
    int real_branchings =
        0;  ///< On how many of the other readings to branch, by a few values each.
    std::uint32_t beyond = 0;  ///< The moves left at which it takes the mission to end.
  };

  struct Replay {
    std::vector<Outcome> rewards;
    std::vector<Place> route;  ///< For one of the outcomes.
    bool whole = true;         ///< If not, unlikely outcomes were only sampled.
  };

  explicit PolicyPath(const Setting& setting) : setting_(setting) {}

  [[nodiscard]] Viewpoint view(const Outlook& outlook) const {
    return {.evaluator = setting_.evaluator, .outlook = outlook, .unseen = unseen};
  }
  [[nodiscard]] std::span<const Move> open_moves(const Outlook& outlook, Arena& arena) {
    return setting_.draft.state().moves_left > setting_.beyond
               ? setting_.draft.moves(view(outlook), arena)
               : std::span<const Move>();
  }

  /// Whether no further move can change the payoff.
  [[nodiscard]] bool over(const Outlook& outlook);

  /// The mean payoff of a mission that ends at the draft's end.
  double end_here(const Outlook& outlook, double chance);

  /// The same if it follows the guide to the mission's end, without looking at any reading.
  double finish(const Outlook& outlook, double chance);

  /// The same for the fixed route that `pick` makes of admissible moves.
  [[nodiscard]] double route_value(const Outlook& outlook, const MovePicker& pick);

  /// Under `until`, a move is not made if the readings that were not branched on met the threshold.
  /// This is its cost times the chance of that.
  double saving(const Outlook& outlook, const Move& move);

  std::vector<Probe> unseen;  ///< Read on the way here, but not branched on.
  Replay* replay = nullptr;   ///< If set, it is told of every ending.

 private:
  /// Of a fixed route that is being followed.
  struct Stretch {
    double saved = 0;  ///< See saving().
    Survival survival;
  };

  void extend_unseen(const Outlook& outlook, const Move& move, double chance, Stretch& stretch);
  double end_stretch(const Outlook& outlook, double chance, const Stretch& stretch);

  Setting setting_;
  Arena scratch_;
};

}  // namespace sonde
