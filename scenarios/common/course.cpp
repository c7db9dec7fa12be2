#include "sonde/scenarios/common/course.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace sonde {
namespace {

constexpr double cells_in_step = 3;
constexpr double most_sites = 250'000;
constexpr double most_knots = 100'000;

/// In cells, clockwise from north.
constexpr std::array<std::array<std::int64_t, 2>, 8> compass{
    {{0, 3}, {2, 2}, {3, 0}, {2, -2}, {0, -3}, {-2, -2}, {-3, 0}, {-2, 2}}};

std::vector<Place> compass_neighbours(const Lattice& lattice, Place from) {
  std::vector<Place> places;
  for (const auto& [east, north] : compass) {
    // Unsigned, so that one comparison finds both edges.
    const std::size_t column = index(from) % lattice.columns + static_cast<std::size_t>(east);
    const std::size_t row = index(from) / lattice.columns + static_cast<std::size_t>(north);
    if (column < lattice.columns && row < lattice.rows) {
      places.push_back(Place{static_cast<std::uint32_t>(row * lattice.columns + column)});
    }
  }
  return places;
}

/// Covers the waypoints and a step around them, more coarsely if they are far apart.
Lattice lattice_around(std::span<const Point> waypoints, double step) {
  constexpr double most_cells = 60;
  const auto [west, east] = std::ranges::minmax(waypoints, {}, &Point::x);
  const auto [south, north] = std::ranges::minmax(waypoints, {}, &Point::y);
  const Point size{east.x - west.x + 2 * step, north.y - south.y + 2 * step};
  const double spacing = std::max({step / cells_in_step, size.x / most_cells, size.y / most_cells});
  const auto cells_over = [&](double length) { return std::ceil(length / spacing); };
  const Point start = waypoints.front();
  const Point before{cells_over(start.x - west.x + step), cells_over(start.y - south.y + step)};
  return {.first = {start.x - before.x * spacing, start.y - before.y * spacing},
          .spacing = spacing,
          .columns = static_cast<std::size_t>(before.x + 1 + cells_over(east.x - start.x + step)),
          .rows = static_cast<std::size_t>(before.y + 1 + cells_over(north.y - start.y + step))};
}

/// `count` is the columns and rows, and places are named from `origin`.
Course course_on_lattice(const Navigation& navigation, Point first, Point count, Point origin,
                         Point start) {
  if (count.x * count.y > most_sites) {
    throw InputError(navigation.where,
                     fmt::format("{} sites are within reach, and the limit is {}; take a longer "
                                 "'step' or a smaller area",
                                 count.x * count.y, most_sites));
  }
  Course course{.sites = {.first = first,
                          .spacing = navigation.step / cells_in_step,
                          .columns = static_cast<std::size_t>(count.x),
                          .rows = static_cast<std::size_t>(count.y)}};
  Domain domain = course.sites.domain(origin);
  for (const std::string& name : domain.sites.all()) {
    course.names.add(name, {});
  }
  course.places = std::move(domain.positions);
  course.start = static_cast<Place>(course.sites.nearest(start));
  course.next = std::bind_front(compass_neighbours, course.sites);
  for (std::uint32_t move = 0; move <= navigation.moves; ++move) {
    course.knots.push_back(move * navigation.step);
    course.stops.push_back(move);
  }
  return course;
}

}  // namespace

Course compass_course(const Navigation& navigation, Point start, Point least, Point most) {
  const double spacing = navigation.step / cells_in_step;
  const auto cells_within = [&](double length) {
    return std::clamp(std::floor(length / spacing), 0.0, cells_in_step * navigation.moves);
  };
  const Point before{cells_within(start.x - least.x), cells_within(start.y - least.y)};
  const Point count{before.x + 1 + cells_within(most.x - start.x),
                    before.y + 1 + cells_within(most.y - start.y)};
  return course_on_lattice(navigation, {start.x - before.x * spacing, start.y - before.y * spacing},
                           count, start, start);
}

Course grid_course(const Navigation& navigation, Point start, Point least, Point most) {
  const double spacing = navigation.step / cells_in_step;
  const Point count{std::max(1.0, std::round((most.x - least.x) / spacing)),
                    std::max(1.0, std::round((most.y - least.y) / spacing))};
  const Point middle = midpoint(least, most);
  const Point first{middle.x - (count.x - 1) * spacing / 2, middle.y - (count.y - 1) * spacing / 2};
  return course_on_lattice(navigation, first, count, first, start);
}

Course waypoint_course(const Navigation& navigation, std::span<const Point> waypoints) {
  Course course{.sites = lattice_around(waypoints, navigation.step),
                .places = {waypoints.begin(), waypoints.end()},
                .next = [](Place from) { return std::vector{static_cast<Place>(index(from) + 1)}; },
                .fixed = true,
                .knots = {0},
                .stops = {0}};
  course.names.add("1", {});
  for (std::size_t to = 1; to < waypoints.size(); ++to) {
    const double flown = course.knots.back();
    const double length = distance(waypoints[to - 1], waypoints[to]);
    const double pieces = std::max(1.0, std::ceil(length / navigation.step));
    if (static_cast<double>(course.knots.size()) + pieces > most_knots) {
      throw InputError(navigation.where,
                       fmt::format("the route is over {} steps long; check its units, or take a "
                                   "longer 'step'",
                                   most_knots));
    }
    for (int piece = 1; piece <= pieces; ++piece) {
      course.knots.push_back(flown + length * piece / pieces);
    }
    course.stops.push_back(course.knots.size() - 1);
    course.names.add(fmt::to_string(to + 1), {});
  }
  return course;
}

}  // namespace sonde
