#pragma once

#include <functional>
#include <span>

#include "sonde/scenarios/common/course.h"
#include "sonde/scenarios/common/site_sensors.h"
#include "sonde/scenarios/common/waters.h"
#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// Gives a scenario a vehicle whose true position strays from the mean that planners see. It sets
/// the places and their coordinates on the plane, the vehicle, its start, its motions and the
/// assumptions of its risks. Until Scenario::allow_for is called, the risks are fully guarded.
///
///     const Navigation navigation = Navigation::read(options);
///     const Course course = compass_course(navigation, start, least, most);
///     Domain domain = course.domain();
///     add_drifting_vehicle(scenario, navigation, course, SiteSensors(options, domain),
///                          [=](double deeper) { return Obstacles(elevation, -depth - deeper); });
void add_drifting_vehicle(Scenario& scenario, const Navigation& navigation, const Course& course,
                          const SiteSensors& sensors, ObstaclesAt obstacles);

/// What a move reads, which lasts as long as the function does. Threads call it at once.
using ProbesOfMove = std::function<std::span<const Probe>(Place from, Place to)>;

/// The same for a vehicle that reads the sites it planned to, wherever it strays. Its readings then
/// tell nothing of its position, so its risks need no guard.
void add_drifting_vehicle(Scenario& scenario, const Navigation& navigation, const Course& course,
                          ProbesOfMove probes, ObstaclesAt obstacles);

}  // namespace sonde
