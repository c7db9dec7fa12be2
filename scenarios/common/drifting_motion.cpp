#include "sonde/scenarios/common/drifting_motion.h"

#include <cmath>
#include <utility>

#include "sonde/scenarios/common/drawn_errors.h"

namespace sonde {
namespace {

class DriftingMotion final : public Motion {
 public:
  DriftingMotion(std::shared_ptr<const Voyage> voyage, const VehicleErrors& errors,
                 std::shared_ptr<const Domain> domain, Key key, Luck luck)
      : voyage_(std::move(voyage)),
        errors_(errors),
        domain_(std::move(domain)),
        key_(key),
        luck_(luck),
        drawn_(*voyage_, errors_, key.child(0)) {}

  void expect(std::span<const Place> route) override {
    expected_.assign(route.begin(), route.end());
  }

  [[nodiscard]] Flight fly(const VehicleState& from, const Move& move) override {
    if (moves_ == 0) {
      launch();
    }
    const Navigation& navigation = voyage_->navigation;
    const std::vector<Leg> legs = voyage_->legs(errors_, moves_, from.place, move.to);
    const std::size_t last = voyage_->course.stops[++moves_];
    Point position;
    for (std::size_t knot = last + 1 - legs.size(); const Leg& leg : legs) {
      position = plus(leg.to, 1, drawn_.offset(knot));
      const Point before =
          navigation.whole_legs ? plus(leg.from, 1, drawn_.offset(knot - 1)) : position;
      if (drawn_.lost(last) || obstacles_->hit(before, position, navigation.clearance)) {
        return {.failed = true};
      }
      ++knot;
    }
    return read_at(position);
  }

  [[nodiscard]] double weight() const override { return drawn_.weight(moves_); }

 private:
  void launch() {
    if (luck_ == Luck::bad) {
      drawn_.spoil(pushes_for(*voyage_, errors_, expected_), key_.child(1));
    }
    // Rounded toward the seabed, so that few sets of obstacles serve all missions.
    obstacles_ = &voyage_->obstacles(errors_, std::ceil(4 * drawn_.lower_sds()) / 4);
  }

  [[nodiscard]] Flight read_at(Point point) const {
    const Lattice& sites = voyage_->course.sites;
    Flight flight;
    for (const Probe& sensor : voyage_->sensors) {
      flight.sensed.push_back(domain_ == nullptr || is_continuous(*domain_, sensor.attribute)
                                  ? sites.blend(sensor.attribute, point)
                                  : std::vector<Term>{{sensor.attribute, sites.nearest(point)}});
      flight.noises.push_back(sensor.noise);
    }
    return flight;
  }

  std::shared_ptr<const Voyage> voyage_;
  VehicleErrors errors_;
  std::shared_ptr<const Domain> domain_;
  Key key_;
  Luck luck_;
  std::vector<Place> expected_;  ///< The route that bad luck aims at.
  DrawnErrors drawn_;
  const Obstacles* obstacles_ = nullptr;
  std::size_t moves_ = 0;
};

}  // namespace

MotionFactory drifting_motion(std::shared_ptr<const Voyage> voyage, const VehicleErrors& errors,
                              std::shared_ptr<const Domain> domain) {
  return [voyage = std::move(voyage), errors, domain = std::move(domain)](Key key, Luck luck) {
    return std::make_unique<DriftingMotion>(voyage, errors, domain, key, luck);
  };
}

}  // namespace sonde
