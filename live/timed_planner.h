#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "sonde/campaign/study.h"
#include "sonde/live/errand.h"

namespace sonde {

/// The least risky of some moves; of those, the nearest that reads a site that is not yet read.
[[nodiscard]] const Move& safest_of(std::span<const Move> moves, std::span<const Reading> readings);

/// Decides by a set moment, whatever the planner within is doing. That one searches on another
/// thread, on its own copy of the situation, and is made afresh for each decision.
class TimedPlanner final : public Planner {
 public:
  /// Where a decision came from, best first.
  enum class Source {
    planner,     ///< Its search ended by itself, or used the `seconds` that it has.
    hurried,     ///< The best that it had found when time ran out.
    quick,       ///< `greedy`, on few worlds.
    last_route,  ///< The next move of the last route that was found.
    safest,      ///< safest_of() the moves.
  };

  /// `registry` gives `greedy`, if it has one. All three must outlive this.
  TimedPlanner(const NamedPlanner& planner, const Operation& operation, const Registry& registry);

  /// For decisions that have yet to begin. Any thread may call it.
  void decide_by(Moment end) { end_ = end; }

  /// Throws what the planner throws in time.
  [[nodiscard]] Decision decide(const Situation& situation, Key key) override;
  [[nodiscard]] bool flown_as_given() const override { return as_given_; }

  /// The Source of the last decision, by name. If there was none since the last call, "planner".
  [[nodiscard]] std::string_view take_source();

 private:
  [[nodiscard]] Decision without_search(const Situation& situation);
  [[nodiscard]] PlannerFactory quick_planner();

  const NamedPlanner& planner_;
  const Operation& operation_;
  const Registry& registry_;
  bool as_given_;
  std::atomic<Moment> end_;
  const Problem* problem_ = nullptr;  ///< Of the present decision.
  Source source_ = Source::planner;

  std::vector<Place> route_;         ///< The last that was found,
  std::uint32_t moves_left_ = 0;     ///< and the moves left at its start,
  const Problem* routed_ = nullptr;  ///< and what it is for.

  std::map<const Problem*, PlannerFactory> quick_planners_;  ///< Only `quick_`'s jobs use them.
  Errand<Decision> search_;
  Errand<Decision> quick_;
};

}  // namespace sonde
