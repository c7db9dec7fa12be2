#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "sonde/planners/adaptive/policy_search.h"

namespace sonde {

/// What every mission of a case has in common. It holds nothing that a search has found.
struct AdaptiveSetup {
  Problem problem;
  MoveGraph graph;
  RouteDraft draft;
  Effort effort;
  Sampling sampling;
};

/// One line of thought through a mission. It keeps its worlds and its tree from move to move, and
/// draws again when too few of the worlds agree with the readings.
class Searcher {
 public:
  /// `setup` must outlive this.
  explicit Searcher(const AdaptiveSetup& setup);

  /// No moves if the outcome has left the best share.
  [[nodiscard]] std::vector<MoveValue> think(const Situation& situation, Budget budget, Key key);

 private:
  /// All that rests on one draw of worlds.
  struct Draw {
    /// `origin` is the situation that the evaluator starts from.
    Draw(Searcher& owner, const Situation& situation, const Situation& origin, Key key);

    Evaluator evaluator;
    Guide guide;
    PolicySearch::Setting setting;
    std::unique_ptr<PolicySearch> search;
    Arena outlooks;
    const Outlook* outlook = &Outlook::now;
    std::size_t readings;  ///< How many of the mission's `outlook` takes in.
  };

  [[nodiscard]] bool sees_far_enough(const Situation& situation) const;
  [[nodiscard]] bool catch_up(const Situation& situation);
  [[nodiscard]] bool draw_from_start(const Situation& situation, Key key);
  [[nodiscard]] bool follow(const Reading& reading);
  [[nodiscard]] bool enough_worlds_agree();
  [[nodiscard]] MoveValue polish(Budget budget, Key key);
  [[nodiscard]] Budget stage(const Budget& budget, double from, double to) const;
  [[nodiscard]] std::vector<MoveValue> look_first(PolicySearch::Result fixed, Budget budget);
  void find_floor(const Budget& budget);
  [[nodiscard]] bool out_of_best_share();

  const AdaptiveSetup& setup_;
  RouteDraft draft_;
  std::optional<double> floor_;  ///< See Payoff.
  std::optional<double> edge_;   ///< Under `best_share`: the lowest reward that is in it.
  std::optional<Draw> draw_;
  std::vector<Place> rest_;  ///< Of the last route polished.
};

}  // namespace sonde
