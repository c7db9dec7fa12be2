#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "sonde/scenarios/common/course.h"
#include "sonde/scenarios/common/waters.h"
#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// What a drifting vehicle's risks and its true motion are both made from.
struct Voyage {
  Voyage(Navigation its_navigation, Course its_course, std::span<const Probe> its_sensors,
         ObstaclesAt obstacles_at)
      : navigation(std::move(its_navigation)),
        course(std::move(its_course)),
        sensors(its_sensors.begin(), its_sensors.end()),
        waters(std::move(obstacles_at)) {}

  Navigation navigation;
  Course course;
  std::vector<Probe> sensors;  ///< Their sites mean nothing.
  Waters waters;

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

  /// The mean position at one of the knots of a move, which counts from 0.
  [[nodiscard]] Point mean(const VehicleErrors& errors, std::size_t move, Place from, Place to,
                           std::size_t knot) const {
    const double part = static_cast<double>(knot - course.stops[move]) /
                        static_cast<double>(course.stops[move + 1] - course.stops[move]);
    const Point here = course.places[index(from)];
    const Point there = course.places[index(to)];
    return {std::lerp(here.x, there.x, part) + errors.drift.x * time_s(knot),
            std::lerp(here.y, there.y, part) + errors.drift.y * time_s(knot)};
  }

  /// When the vehicle is lower than it thinks by so many standard deviations.
  [[nodiscard]] const Obstacles& obstacles(const VehicleErrors& errors, double lower_sds) const {
    return waters.at(navigation.keel_clearance - errors.tide + lower_sds * errors.height_sd());
  }
};

}  // namespace sonde
