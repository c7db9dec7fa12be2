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
        drawn_(*voyage_, errors_, key, luck),
        // Rounded down to the seabed, so that few sets of obstacles serve all missions.
        obstacles_(voyage_->obstacles(errors_, std::ceil(4 * drawn_.lower_sds()) / 4)) {}

  [[nodiscard]] Flight fly(const VehicleState& from, const Move& move) override {
    const std::size_t number = moves_++;
    const auto position = [&](std::size_t knot) {
      const Point mean = voyage_->mean(errors_, number, from.place, move.to, knot);
      const Point offset = drawn_.offset(knot);
      return Point{mean.x + offset.x, mean.y + offset.y};
    };
    const Navigation& navigation = voyage_->navigation;
    const std::size_t last = voyage_->course.stops[number + 1];
    const Point arrival = position(last);
    bool failed = drawn_.lost(last) || obstacles_.hit(arrival, arrival, navigation.clearance);
    if (navigation.whole_legs) {
      for (std::size_t knot = voyage_->course.stops[number]; !failed && knot < last; ++knot) {
        failed = obstacles_.hit(position(knot), position(knot + 1), navigation.clearance);
      }
    }
    return failed ? Flight{.failed = true} : read_at(arrival);
  }

  [[nodiscard]] double weight() const override { return drawn_.weight(moves_); }

 private:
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
  DrawnErrors drawn_;
  const Obstacles& obstacles_;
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
