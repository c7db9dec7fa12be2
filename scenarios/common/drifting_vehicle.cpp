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

class DriftingVehicle final : public Vehicle {
 public:
  DriftingVehicle(std::shared_ptr<const Voyage> voyage, double guard,
                  std::vector<SlopeProducts> slopes)
      : voyage_(std::move(voyage)),
        course_(voyage_->course),
        risks_(voyage_, guard),
        slopes_(std::move(slopes)),
        offers_(course_.moves() * course_.places.size()) {}

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state,
                                            Arena& /*arena*/) const override {
    const std::size_t made = voyage_->moves_made(state);
    if (made >= course_.moves()) {
      return {};
    }
    return offers_
        .at(made * course_.places.size() + index(state.place),
            [&] { return list_moves(made, state.place); })
        .moves;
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
  struct Offer {
    std::vector<Move> moves;
    std::vector<std::vector<Probe>> probes;  ///< Which the moves point into.
  };

  [[nodiscard]] std::vector<Probe> list_probes(std::size_t made, Place from, Place to) const {
    std::vector<Probe> sensors = voyage_->sensors;
    for (std::size_t at = 0; at < slopes_.size(); ++at) {
      sensors[at].noise = slopes_[at].allowed_for(sensors[at].noise, *voyage_, made + 1, from, to);
    }
    std::vector<Probe> probes;
    for (const Site cell : voyage_->cells_read(from, to)) {
      for (const Probe& sensor : sensors) {
        probes.push_back({sensor.attribute, voyage_->site_of(cell).value_or(cell), sensor.noise});
      }
    }
    return probes;
  }

  [[nodiscard]] Offer list_moves(std::size_t made, Place from) const {
    const double duration_s = voyage_->duration_s(made);
    Offer offer;
    for (const Place to : course_.next(from)) {
      if (course_.fixed || !risks_.blocked(made, from, to)) {
        offer.moves.push_back({.to = to,
                               .duration_s = duration_s,
                               .energy_j = duration_s * voyage_->navigation.speed,
                               .distance_m = duration_s * voyage_->navigation.speed,
                               .risk = risks_(made, from, to),
                               .probes = offer.probes.emplace_back(list_probes(made, from, to))});
      }
    }
    return offer;
  }

  std::shared_ptr<const Voyage> voyage_;
  const Course& course_;
  MoveRisks risks_;
  std::vector<SlopeProducts> slopes_;  ///< By sensor, or none until there is a model.
  LazyTable<Offer> offers_;
};

std::string assumptions(const Navigation& navigation) {
  const auto meeting = [](double clearance_m) {
    return clearance_m > 0 ? fmt::format("coming within {} m of", clearance_m) : "touching";
  };
  return fmt::format("A failure is {} an obstacle, or {} the seabed below, {}. {}",
                     meeting(navigation.clearance), meeting(navigation.keel_clearance),
                     navigation.whole_legs
                         ? "anywhere along a leg"
                         : "at a waypoint; collisions between waypoints are left out",
                     navigation.errors.described());
}

void equip(Scenario& scenario, const std::shared_ptr<const Voyage>& voyage,
           std::vector<SlopeProducts> slopes, const std::shared_ptr<const Domain>& domain) {
  const Navigation& navigation = voyage->navigation;
  const double guard = voyage->course.fixed ? 0 : navigation.guard;
  scenario.vehicle = std::make_shared<DriftingVehicle>(voyage, guard, std::move(slopes));
  scenario.motion = drifting_motion(voyage, navigation.errors, domain);
  scenario.motion_with = [voyage, domain](const Options& errors) {
    return drifting_motion(voyage, voyage->navigation.errors.amended(errors), domain);
  };
  scenario.risk_assumptions = assumptions(navigation);
  if (!voyage->course.fixed) {
    scenario.risk_assumptions += fmt::format(
        " Their guard against readings that reveal position is {:.2f}, on a scale of 0 to 1.",
        guard);
  }
}

}  // namespace

void add_drifting_vehicle(Scenario& scenario, const Navigation& navigation, const Course& course,
                          const SiteSensors& sensors, ObstaclesAt obstacles,
                          std::optional<Camera> camera) {
  const auto voyage = std::make_shared<const Voyage>(navigation, course, sensors.at(Place{}),
                                                     std::move(obstacles), std::move(camera));
  scenario.places = course.names;
  scenario.coordinates = course.places;
  scenario.start = {.place = course.start,
                    .moves_left = static_cast<std::uint32_t>(course.moves())};
  scenario.error_options = VehicleErrors::options();
  scenario.allow_for = [voyage](const Belief& model, Scenario& its) {
    equip(its, voyage, sensor_slopes(model, *voyage), model.domain());
  };
  equip(scenario, voyage, {}, nullptr);
}

}  // namespace sonde
