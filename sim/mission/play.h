#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "sonde/sim/mission/event_queue.h"
#include "sonde/sim/mission/mission.h"
#include "sonde/sim/mission/simulator.h"
#include "sonde/sim/mission/true_world.h"

namespace sonde {

/// What a trial's random numbers are for. Results depend on these values.
enum class Purpose : std::uint64_t {
  truth = 0,
  noise = 1,
  planner = 2,
  scoring = 3,
  steps = 4,
  snapshots = 5,
  motion = 6,
  twin_motion = 7,
  loss = 8,
  gauges = 9,
};

[[nodiscard]] inline Key key_for(Purpose purpose, const Simulator::Run& run) {
  return Key{.low = run.seed}.child(run.trial).child(static_cast<std::uint64_t>(purpose));
}

/// What the planner draws from for the mission's next move.
[[nodiscard]] inline Key decision_key(const Simulator::Run& run, const Mission& mission) {
  return key_for(Purpose::planner, run).child(mission.departures() + 1);
}

/// As Simulator::run(), but it scores only the mission's end, and takes no snapshots.
[[nodiscard]] Trial run_for_ending(const Simulator& simulator, const PlannerFactory& planner,
                                   const Simulator::Run& run);

/// The event loop of one simulated mission. Only this sees the truth.
class Play {
 public:
  /// It writes the moves, readings and ending to `trial`, and with fair luck the metrics and
  /// gauges. All must outlive it.
  Play(const Simulator& simulator, const Simulator::Run& run, Luck luck, Trial& trial);

  /// `flown` are the moves of another mission in the same world, at which bad luck may aim.
  void fly(const PlannerFactory& make_planner, std::span<const MoveRecord> flown = {});

  [[nodiscard]] Mission& mission() { return mission_; }

  /// Null if it could not be drawn.
  [[nodiscard]] const Bank* truth() const { return world_ ? &world_->bank() : nullptr; }

  /// Those that the first so many moves took, and that were heard of in the end.
  [[nodiscard]] std::span<const Reading> readings_by(std::uint32_t step) const;

  /// By the whole fleet, up to the moment when the last query reached its `until`, if it did.
  [[nodiscard]] VehicleState spent() const;

  /// Motion::weight() of all the vehicles.
  [[nodiscard]] double weight() const;

  void stop_if_interrupted() const;

 private:
  struct Craft {
    std::unique_ptr<Motion> motion;
    bool idle = true;  ///< Whether it waits for an order.
    // Of the move that it is making.
    Move move;
    Flight flight;
    MoveRecord record;
  };

  struct Landing {
    std::size_t vehicle = 0;
  };

  struct Delivery {
    ReadingRecord record;
    bool dropped = false;
  };

  /// Moves on to any query that is due, and notes if the last is settled.
  void review();
  void depart(std::size_t vehicle, Planner& planner);
  [[nodiscard]] std::optional<Order> ask(std::size_t vehicle, Planner& planner, MoveRecord& record);
  void handle(const Landing& landing);
  void handle(const Delivery& delivery);
  [[nodiscard]] bool drops(Site site) const;
  void read_gauges();
  void end_with(Ending ending);

  const Simulator& simulator_;
  const Operation& operation_;
  const Simulator::Run& run_;
  Luck luck_;
  std::span<const Metric> metrics_;
  Trial& trial_;
  Mission mission_;
  std::optional<TrueWorld> world_;
  std::vector<Craft> fleet_;
  EventQueue<std::variant<Landing, Delivery>> events_;
  double now_s_ = 0;
  std::vector<std::uint32_t> steps_;  ///< Of the mission's readings.
  std::vector<Site> sent_;            ///< A site for each move that read it, if any can be dropped.
  std::optional<VehicleState> settled_;
  std::vector<std::unique_ptr<Gauge>> gauges_;
  std::size_t gauged_ = 0;  ///< How many moves have their values.
};

}  // namespace sonde
