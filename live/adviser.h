#pragma once

#include <memory>
#include <optional>

#include "sonde/live/live_mission.h"
#include "sonde/live/timed_planner.h"

namespace sonde {

/// Gives a mission's advice by a deadline, if there is one. The belief and the ledger, the search
/// and the verdict each have a thread, and the advice is whatever of theirs is ready in time.
class Adviser {
 public:
  /// With no `seconds`, the planner's own are the deadline. `registry` must outlive this.
  Adviser(LiveMission mission, const Registry& registry, std::optional<double> seconds);

  /// Waits until no thread is using it.
  [[nodiscard]] LiveMission& mission();

  [[nodiscard]] const std::optional<double>& seconds() const { return seconds_; }

  /// The deadline counts from `asked`. Under one there are no contingencies. It is missed only if
  /// the mission has no LiveMission::blind_advice().
  [[nodiscard]] Advice advise(Moment asked, std::optional<std::size_t> vehicle,
                              std::optional<std::size_t> branches);

  /// By name or number, without waiting. Throws InputError.
  [[nodiscard]] std::size_t vehicle_named(std::string_view name) const {
    return mission_.vehicle_named(name);
  }

 private:
  LiveMission mission_;
  std::optional<double> seconds_;
  std::unique_ptr<TimedPlanner> planner_;  ///< Null without a deadline.
  Errand<Verdict> judging_;
  Errand<Advice> choosing_;

  // A second ask about the same events takes up the work that the first left running.
  std::optional<Verdict> verdict_;
  std::optional<std::size_t> chosen_for_;
};

}  // namespace sonde
