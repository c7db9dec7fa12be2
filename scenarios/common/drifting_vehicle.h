#pragma once

#include <optional>

#include "sonde/scenarios/common/camera.h"
#include "sonde/scenarios/common/course.h"
#include "sonde/scenarios/common/site_sensors.h"
#include "sonde/scenarios/common/waters.h"
#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// Gives a scenario a vehicle whose true position strays from the mean that planners see. It sets
/// the places and their coordinates on the plane, the vehicle, its start, its motions and the
/// assumptions of its risks. Scenario::allow_for adds the noise that straying causes under a model.
///
///     const Navigation navigation = Navigation::read(options);
///     const Course course = compass_course(navigation, start, least, most);
///     Domain domain = course.domain();
///     add_drifting_vehicle(scenario, navigation, course, SiteSensors(options, domain),
///                          [=](double deeper) { return Obstacles(elevation, -depth - deeper); });
void add_drifting_vehicle(Scenario& scenario, const Navigation& navigation, const Course& course,
                          const SiteSensors& sensors, ObstaclesAt obstacles,
                          std::optional<Camera> camera = std::nullopt);

}  // namespace sonde
