#include "sonde/scenarios/common/voyage.h"

#include <cmath>

namespace sonde {

std::vector<Site> Voyage::cells_read(Place from, Place to) const {
  const Point there = course.places[index(to)];
  return camera ? camera->cells_seen(course.sites, course.places[index(from)], there)
                : std::vector{course.sites.nearest(there)};
}

std::vector<Leg> Voyage::legs(const VehicleErrors& errors, std::size_t move, Place from,
                              Place to) const {
  const std::size_t first = course.stops[move];
  const std::size_t last = course.stops[move + 1];
  const Point here = course.places[index(from)];
  const Point there = course.places[index(to)];
  const auto mean = [&](std::size_t knot) {
    const double part = static_cast<double>(knot - first) / static_cast<double>(last - first);
    return plus({std::lerp(here.x, there.x, part), std::lerp(here.y, there.y, part)}, time_s(knot),
                errors.drift);
  };
  if (!navigation.whole_legs) {
    return {{mean(last), mean(last), position_sd(errors, last), position_sd(errors, last)}};
  }
  std::vector<Leg> legs;
  for (std::size_t knot = first; knot < last; ++knot) {
    legs.push_back(
        {mean(knot), mean(knot + 1), position_sd(errors, knot), position_sd(errors, knot + 1)});
  }
  return legs;
}

}  // namespace sonde
