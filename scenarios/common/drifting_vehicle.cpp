#include "sonde/scenarios/common/drifting_vehicle.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/scenarios/common/drifting_motion.h"
#include "sonde/scenarios/common/lazy_table.h"
#include "sonde/scenarios/common/move_risks.h"
#include "sonde/scenarios/common/steepness.h"

namespace sonde {
namespace {

/// What a move reads, after so many others. Threads call it at once.
using ProbesInTurn = std::function<std::span<const Probe>(std::size_t made, Place from, Place to)>;

class DriftingVehicle final : public Vehicle {
 public:
  DriftingVehicle(std::shared_ptr<const Voyage> voyage, double guard, ProbesInTurn probes)
      : voyage_(std::move(voyage)),
        course_(voyage_->course),
        risks_(voyage_, guard),
        probes_(std::move(probes)),
        moves_(course_.moves() * course_.places.size()) {}

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state,
                                            Arena& /*arena*/) const override {
    const std::size_t made = voyage_->moves_made(state);
    if (made >= course_.moves()) {
      return {};
    }
    return moves_.at(made * course_.places.size() + index(state.place),
                     [&] { return list_moves(made, state.place); });
  }

  [[nodiscard]] Move dearest() const override {
    double longest_s = 0;
    for (std::size_t move = 0; move < course_.moves(); ++move) {
      longest_s = std::max(longest_s, voyage_->duration_s(move));
    }
    const double length = longest_s * voyage_->navigation.speed;
    return {.duration_s = longest_s, .energy_j = length, .distance_m = length, .risk = 1};
  }

  /// Which legs are blocked depends on how far it may have strayed by then.
  [[nodiscard]] bool steady() const override { return false; }

 private:
  [[nodiscard]] std::vector<Move> list_moves(std::size_t made, Place from) const {
    const double duration_s = voyage_->duration_s(made);
    std::vector<Move> moves;
    for (const Place to : course_.next(from)) {
      if (course_.fixed || !risks_.blocked(made, from, to)) {
        moves.push_back({.to = to,
                         .duration_s = duration_s,
                         .energy_j = duration_s * voyage_->navigation.speed,
                         .distance_m = duration_s * voyage_->navigation.speed,
                         .risk = risks_(made, from, to),
                         .probes = probes_(made, from, to)});
      }
    }
    return moves;
  }

  std::shared_ptr<const Voyage> voyage_;
  const Course& course_;
  MoveRisks risks_;
  ProbesInTurn probes_;
  LazyTable<std::vector<Move>> moves_;
};

std::string assumptions(const Navigation& navigation) {
  return fmt::format(
      "A failure is coming within {} m of an obstacle, or {} m of the seabed below, {}. {}",
      navigation.clearance, navigation.keel_clearance,
      navigation.whole_legs ? "anywhere along a leg"
                            : "at a waypoint; collisions between waypoints are left out",
      navigation.errors.described());
}

ProbesInTurn probes_on_arrival(const std::shared_ptr<const Voyage>& voyage,
                               const std::vector<SlopeProducts>& slopes) {
  const std::size_t places = voyage->course.places.size();
  const auto table =
      std::make_shared<LazyTable<std::vector<Probe>>>(voyage->course.moves() * places);
  return [=](std::size_t made, Place /*from*/, Place to) -> std::span<const Probe> {
    return table->at(made * places + index(to), [&] {
      std::vector<Probe> probes = voyage->sensors;
      for (std::size_t sensor = 0; Probe & probe : probes) {
        probe.site = voyage->course.sites.nearest(voyage->course.places[index(to)]);
        probe.noise.sd = std::hypot(
            probe.noise.sd, std::sqrt(slopes[sensor++].reading_variance(*voyage, made + 1, to)));
      }
      return probes;
    });
  };
}

void set_vehicle(Scenario& scenario, const std::shared_ptr<const Voyage>& voyage, double guard,
                 ProbesInTurn probes, const std::shared_ptr<const Domain>& domain) {
  const Navigation& navigation = voyage->navigation;
  scenario.vehicle = std::make_shared<DriftingVehicle>(voyage, guard, std::move(probes));
  scenario.motion = drifting_motion(voyage, navigation.errors, domain);
  scenario.motion_with = [voyage, domain](const Options& errors) {
    return drifting_motion(voyage, voyage->navigation.errors.amended(errors), domain);
  };
  scenario.risk_assumptions = assumptions(navigation);
}

void equip(Scenario& scenario, const std::shared_ptr<const Voyage>& voyage,
           const std::vector<SlopeProducts>& slopes, const std::shared_ptr<const Domain>& domain) {
  const double guard = voyage->course.fixed ? 0 : voyage->navigation.guard.value_or(1);
  set_vehicle(scenario, voyage, guard, probes_on_arrival(voyage, slopes), domain);
  if (!voyage->course.fixed) {
    scenario.risk_assumptions += fmt::format(
        " Their guard against readings that reveal position is {:.2f}, on a scale of 0 to 1.",
        guard);
  }
}

void set_places(Scenario& scenario, const Course& course) {
  scenario.places = course.names;
  scenario.coordinates = course.places;
  scenario.start = {.place = course.start,
                    .moves_left = static_cast<std::uint32_t>(course.moves())};
  scenario.error_options = VehicleErrors::options();
}

}  // namespace

void add_drifting_vehicle(Scenario& scenario, const Navigation& navigation, const Course& course,
                          const SiteSensors& sensors, ObstaclesAt obstacles) {
  const std::span<const Probe> probes = sensors.at(Place{});
  const auto voyage =
      std::make_shared<const Voyage>(navigation, course, probes, std::move(obstacles));
  set_places(scenario, course);
  scenario.allow_for = [voyage](const Belief& model, Scenario& its) {
    equip(its, voyage, sensor_slopes(model, *voyage), model.domain());
  };
  equip(scenario, voyage, std::vector<SlopeProducts>(probes.size()), nullptr);
}

void add_drifting_vehicle(Scenario& scenario, const Navigation& navigation, const Course& course,
                          ProbesOfMove probes, ObstaclesAt obstacles) {
  set_places(scenario, course);
  set_vehicle(
      scenario,
      std::make_shared<const Voyage>(navigation, course, std::span<const Probe>(),
                                     std::move(obstacles)),
      navigation.guard.value_or(0),
      [probes = std::move(probes)](std::size_t /*made*/, Place from, Place to) {
        return probes(from, to);
      },
      nullptr);
}

}  // namespace sonde
