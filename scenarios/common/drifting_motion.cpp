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
    Flight flight;
    if (voyage_->camera) {
      read_along(from.place, move.to, flight);
    } else {
      read_at(position, flight);
    }
    return flight;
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

  /// Each cell is missed by the error that the vehicle has as it passes.
  void read_along(Place from, Place to, Flight& flight) const {
    const Course& course = voyage_->course;
    const auto error_at = [&](std::size_t stop) {
      const std::size_t knot = course.stops[stop];
      return plus(drawn_.offset(knot), voyage_->time_s(knot), errors_.drift);
    };
    const Point before = error_at(moves_ - 1);
    const Point change = plus(error_at(moves_), -1, before);
    const Point here = course.places[index(from)];
    const Point way = plus(course.places[index(to)], -1, here);
    for (const Site cell : voyage_->cells_read(from, to)) {
      const Point aim = course.sites.position(cell);
      const double part =
          ((aim.x - here.x) * way.x + (aim.y - here.y) * way.y) / (way.x * way.x + way.y * way.y);
      read_at(plus(aim, 1, plus(before, part, change)), flight);
    }
  }

  void read_at(Point point, Flight& flight) const {
    const Lattice& cells = voyage_->course.sites;
    for (const Probe& sensor : voyage_->sensors) {
      flight.sensed.push_back(
          of_sites(domain_ == nullptr || is_continuous(*domain_, sensor.attribute)
                       ? cells.blend(sensor.attribute, point)
                       : std::vector<Term>{{sensor.attribute, cells.nearest(point)}}));
      flight.noises.push_back(sensor.noise);
    }
  }

  /// A blend of cells, with those that have no site left out.
  [[nodiscard]] std::vector<Term> of_sites(std::span<const Term> cells) const {
    std::vector<Term> terms;
    double total = 0;
    for (const Term& cell : cells) {
      if (const std::optional<Site> site = voyage_->site_of(cell.site)) {
        terms.push_back({cell.attribute, *site, cell.weight});
        total += cell.weight;
      }
    }
    for (Term& term : terms) {
      term.weight /= total;
    }
    return terms;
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
