#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/live/advice.h"
#include "sonde/live/live_setup.h"
#include "sonde/live/named_readings.h"
#include "sonde/live/odd_readings.h"
#include "sonde/sim/mission/mission.h"

namespace sonde {

/// What a crew may add about a move.
struct MoveDetails {
  bool underway = false;       ///< Whether it has only begun; see LiveMission::arrive().
  std::optional<double> risk;  ///< Booked only if the study's vehicle has no such move.
};

/// A real mission: it is told by name what has happened, and says what to do next.
///
///     LiveMission mission(study);
///     mission.move("s12");
///     mission.read("s12", "seep", 1.0);
///     const Advice advice = mission.advise();
///
/// An event that is refused throws InputError and changes nothing. Asking changes nothing either,
/// so the same events always give the same advice. A copy goes its own way, on the same thread.
class LiveMission {
 public:
  static constexpr std::size_t usual_branches = 4;
  static constexpr std::size_t most_branches = 64;

  /// The study must outlive this.
  explicit LiveMission(const Study& study, const LiveOptions& options = {});

  /// The vehicle went to a place, advised or not, and whether or not the study says that it can.
  /// Any reading of its last move that has not come counts as missed, unless the study has a
  /// `delay`.
  void move(std::string_view place, std::size_t vehicle = 0, const MoveDetails& details = {});

  /// Ends a move that was underway. The vehicle's next move does so too.
  void arrive(std::size_t vehicle = 0);

  /// The crew's figure for the vehicle's last move, as in MoveDetails, in place of any before it.
  void give_risk(double risk, std::size_t vehicle = 0);

  /// The vehicle was lost on its last move.
  void lose(std::size_t vehicle = 0);

  /// A reading of one of the vehicle's moves: a number, or a text that is a label or a yes or no.
  /// With no value it was missed. The site or the attribute may be empty if only one fits.
  void read(std::string_view site, std::string_view attribute, const std::optional<Answer>& value,
            std::size_t vehicle = 0);

  /// The reading that a name means when nothing else shows which move it is of. Throws InputError
  /// if it fits several, counting those that are overdue.
  [[nodiscard]] Probe probe_meant(const ProbeName& name, std::size_t vehicle = 0) const;

  /// The study's next `[[next_query]]` begins, though it is not due.
  void change_query();

  /// So many seconds have passed since the start. The clock also keeps up with arrivals.
  void pass_time(double now_s);

  /// With no `vehicle`, for the one that has waited longest and has a move to make. There are at
  /// most `branches` contingencies, each of which costs a decision; left out, `usual_branches`, or
  /// none under a `seconds` budget, or after the first move under `best_share`.
  [[nodiscard]] Advice advise(std::optional<std::size_t> vehicle = {},
                              std::optional<std::size_t> branches = {}) const;

  /// The risk and the warnings, with no move and no verdict. Its reason is `planned` unless the
  /// vehicle is underway or lost, or the bound may have been passed.
  [[nodiscard]] Advice standing(std::size_t vehicle) const;

  // These four take advise() apart, for an Adviser. While one thread is in advise_move(), another
  // may call the last two.

  /// From now on, decisions are made by these planners in place of the study's.
  void decide_with(PlannerFactory stand_in) { stand_in_ = std::move(stand_in); }

  /// With no verdict.
  [[nodiscard]] Advice advise_move(std::optional<std::size_t> vehicle,
                                   std::size_t branches = 0) const;

  /// Works out the verdict as of now, on any thread and whatever happens meanwhile.
  [[nodiscard]] std::function<Verdict()> verdict_job() const;

  /// The safest move that the credit booked so far admits, found without the belief. Nothing if
  /// there is none, if the route is fixed, or if the crew has strayed under a bound.
  [[nodiscard]] std::optional<Advice> blind_advice(std::optional<std::size_t> vehicle) const;

  /// What the vehicle's planner would be told. It lasts until the next call of this.
  [[nodiscard]] Situation situation(std::size_t vehicle = 0);

  /// With the query that is being asked.
  [[nodiscard]] const Problem& problem(std::size_t vehicle = 0) const;

  [[nodiscard]] const LiveSetup& setup() const { return *setup_; }

  /// By name or number. Throws InputError.
  [[nodiscard]] std::size_t vehicle_named(std::string_view name) const;

  /// Where its last move leads, even if that is underway.
  [[nodiscard]] const VehicleState& state(std::size_t vehicle = 0) const {
    return fleet_.at(vehicle).state;
  }

  [[nodiscard]] bool underway(std::size_t vehicle = 0) const { return fleet_.at(vehicle).underway; }

  /// What its moves measure, and has been neither read nor missed.
  [[nodiscard]] std::span<const Probe> due(std::size_t vehicle = 0) const {
    return mission_.due(vehicle);
  }

 private:
  /// How things stood before a move that the study lacks, so that it can be booked again.
  struct Guess {
    VehicleState from;
    bool risk_known = true;
    std::uint32_t step = 0;
    std::size_t warning = 0;  ///< Its place among the mission's.
  };

  struct Unit {
    VehicleState state;
    bool underway = false;
    bool lost = false;
    std::optional<Arrived> landing;  ///< Held back, since a move's readings come before it.
    std::vector<Probe> probes;       ///< Of its last move.
    std::vector<Probe> overdue;      ///< Counted as missed, though they may yet come.
    std::optional<Guess> off_study;  ///< If the study lacks its last move.
    bool strayed = false;            ///< Whether it has made a move that was not on offer.
    bool risk_known = true;
  };

  /// The mission as it was when a move began, for replaying the planner.
  struct Fork {
    Mission mission;
    std::size_t events = 0;
    Place to{};
  };

  /// A replayed planner and its last decision. A copy is empty.
  struct Recall {
    Recall() = default;
    Recall(const Recall& /*other*/) {}
    Recall(Recall&&) = default;
    Recall& operator=(const Recall&) = delete;
    Recall& operator=(Recall&&) = delete;
    ~Recall() = default;

    std::unique_ptr<Planner> planner;
    std::optional<Mission> mission;  ///< Which `order` points into.
    std::optional<Order> order;
    std::size_t events = 0;
  };

  void check_vehicle(std::size_t vehicle) const;
  void land(std::size_t vehicle, Mission& mission) const;
  void hear(const Heard& event);
  void catch_up(Mission& mission) const;
  [[nodiscard]] Probe probe_named(const ProbeName& name, std::size_t vehicle) const;
  [[nodiscard]] Move booked_move(std::size_t vehicle, Place to, const MoveDetails& details,
                                 Arena& arena);
  [[nodiscard]] bool replays() const;
  [[nodiscard]] std::unique_ptr<Planner> make_planner() const {
    return stand_in_ ? stand_in_() : setup_->planner.make();
  }

  /// The vehicles to try, in order.
  [[nodiscard]] std::vector<std::size_t> turns(std::optional<std::size_t> vehicle) const;

  /// What needs no belief.
  [[nodiscard]] Advice bare_advice(const Mission& now, std::size_t vehicle) const;

  /// With every arrival so far, and the query that is due.
  [[nodiscard]] Mission present() const;

  [[nodiscard]] std::optional<Order> ask(Mission& now, std::size_t vehicle) const;
  [[nodiscard]] std::optional<Order> ask_replayed(const Mission& now) const;
  [[nodiscard]] std::optional<Order> choose(Mission& now, Advice& advice) const;
  [[nodiscard]] RiskAccount account(Mission& now, std::size_t vehicle) const;
  [[nodiscard]] std::optional<std::size_t> overspender(Mission& now) const;

  /// What stops the vehicle whatever its query and planner, or else `planned`.
  [[nodiscard]] Reason hindrance(const Advice& advice, bool heeds_bound) const;

  [[nodiscard]] Advice advise_one(Mission& now, std::size_t vehicle, std::size_t branches) const;
  void add_contingencies(Advice& advice, const Belief& belief, std::span<const Probe> probes,
                         std::size_t branches) const;
  void put_order(const Order& order, Advice& advice) const;
  static void count_on_move(Mission& now, const Move& move, Advice& advice);
  void add_warnings(Advice& advice) const;

  std::shared_ptr<const LiveSetup> setup_;
  PlannerFactory stand_in_;
  Mission mission_;
  std::vector<Unit> fleet_;
  std::shared_ptr<const Belief> checked_;  ///< A trial's exact readings, to refuse impossible ones.
  std::size_t events_ = 0;
  std::size_t arrivals_ = 0;
  double now_s_ = 0;
  std::vector<std::string> warnings_;
  OddReadings odd_;
  std::vector<std::shared_ptr<const Fork>> forks_;  ///< If it replays().
  mutable Recall recall_;
  std::shared_ptr<Mission> shown_;  ///< Behind situation().
};

}  // namespace sonde
