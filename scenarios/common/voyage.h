#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sonde/scenarios/common/camera.h"
#include "sonde/scenarios/common/course.h"
#include "sonde/scenarios/common/waters.h"
#include "sonde/sim/mission/vehicle.h"

namespace sonde {

[[nodiscard]] inline Point plus(Point point, double times, Point other) {
  return {point.x + times * other.x, point.y + times * other.y};
}

/// What a drifting vehicle's risks and its true motion are both made from.
struct Voyage {
  Voyage(Navigation its_navigation, Course its_course, std::span<const Probe> its_sensors,
         ObstaclesAt obstacles_at, std::optional<Camera> its_camera)
      : navigation(std::move(its_navigation)),
        course(std::move(its_course)),
        sensors(its_sensors.begin(), its_sensors.end()),
        camera(std::move(its_camera)),
        waters(std::move(obstacles_at)) {}

  Navigation navigation;
  Course course;
  std::vector<Probe> sensors;    ///< Their sites mean nothing.
  std::optional<Camera> camera;  ///< With none, the sensors read on arrival.
  Waters waters;

  /// Of a cell of the course's lattice.
  [[nodiscard]] std::optional<Site> site_of(Site cell) const {
    return camera ? camera->sites[index(cell)] : cell;
  }

  /// Where a move means to read. Every sensor reads each in turn.
  [[nodiscard]] std::vector<Site> cells_read(Place from, Place to) const;

  [[nodiscard]] std::size_t moves_made(const VehicleState& state) const {
    return course.moves() - state.moves_left;
  }

  [[nodiscard]] double time_s(std::size_t knot) const {
    return course.knots[knot] / navigation.speed;
  }

  [[nodiscard]] double duration_s(std::size_t move) const {
    return time_s(course.stops[move + 1]) - time_s(course.stops[move]);
  }

  [[nodiscard]] double position_sd(const VehicleErrors& errors, std::size_t knot) const {
    return errors.position_sd(course.knots[knot], time_s(knot));
  }

  /// The parts of a move that can collide, from knot to knot: all of them, or only its last point.
  /// `move` counts from 0.
  [[nodiscard]] std::vector<Leg> legs(const VehicleErrors& errors, std::size_t move, Place from,
                                      Place to) const;

  /// When the vehicle is lower than it thinks by so many standard deviations.
  [[nodiscard]] const Obstacles& obstacles(const VehicleErrors& errors, double lower_sds) const {
    return waters.at(navigation.keel_clearance - errors.tide + lower_sds * errors.height_sd());
  }
};

}  // namespace sonde
