#include "sonde/scenarios/common/steepness.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>

namespace sonde {
namespace {

constexpr std::size_t worlds = 256;
constexpr std::size_t rays = 8;
constexpr std::size_t most_stops = 24;

using Values = std::vector<double>;

/// What a sensor would meet after one move of a straight route.
struct Stop {
  double flown_m = 0;
  std::vector<Values> gradient;  ///< Along each axis, in each world.
};

double mean_product(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / worlds;
}

struct SensedField {
  const Bank& bank;
  Attribute attribute{};
  bool labels = false;

  /// In each world.
  [[nodiscard]] Values slopes(Site from, Site to, double run) const {
    Values values(worlds);
    for (std::size_t world = 0; world < worlds; ++world) {
      const double rise = bank.value({attribute, to}, world) - bank.value({attribute, from}, world);
      values[world] = (labels ? std::min(std::abs(rise), 1.0) : rise) / run;
    }
    return values;
  }
};

/// Nothing unless the cell and its neighbours have sites.
std::optional<Stop> stop_at(const SensedField& field, const Voyage& voyage, Site cell) {
  const Lattice& cells = voyage.course.sites;
  const Point at = cells.position(cell);
  Stop stop;
  for (const Point step : {Point{cells.spacing, 0}, Point{0, cells.spacing}}) {
    const Site ahead = cells.nearest(plus(at, 1, step));
    const std::optional<Site> own = voyage.site_of(cell);
    const std::optional<Site> other =
        voyage.site_of(ahead != cell ? ahead : cells.nearest(plus(at, -1, step)));
    if (!own || !other) {
      return std::nullopt;
    }
    stop.gradient.push_back(
        field.slopes(*own, *other, ahead != cell ? cells.spacing : -cells.spacing));
  }
  return stop;
}

/// A step apart, or further if there would be too many. They end at the edge of the sites.
std::vector<Stop> stops_along(const SensedField& field, const Voyage& voyage, double angle) {
  const Course& course = voyage.course;
  const Point start = course.places[index(course.start)];
  const std::size_t count = std::min(course.knots.size() - 1, most_stops);
  std::vector<Stop> stops;
  for (std::size_t stop = 1; stop <= count; ++stop) {
    const double flown = course.knots[stop * (course.knots.size() - 1) / count];
    const Point point{start.x + flown * std::cos(angle), start.y + flown * std::sin(angle)};
    const Site cell = course.sites.nearest(point);
    std::optional<Stop> found = stop_at(field, voyage, cell);
    if (!found || distance(course.sites.position(cell), point) > course.sites.spacing) {
      break;
    }
    stops.push_back(*std::move(found));
    stops.back().flown_m = flown;
  }
  return stops;
}

/// Of the errors along one axis after flying two distances. A known drift is not steered against,
/// so it displaces readings too.
double error_covariance(const Navigation& navigation, double a_m, double b_m) {
  const VehicleErrors& errors = navigation.errors;
  const double drift_square =
      std::pow(errors.drift_sd, 2) + std::pow(distance({}, errors.drift), 2) / 2;
  return std::pow(errors.position_sd(std::min(a_m, b_m), 0), 2) +
         drift_square * a_m * b_m / std::pow(navigation.speed, 2);
}

/// Averages over the pairs of stops that are equally many apart.
SlopeProducts slope_products(const std::vector<std::vector<Stop>>& routes) {
  SlopeProducts slopes;
  for (std::size_t lag = 0;; ++lag) {
    double pairs = 0;
    double distances = 0;
    double products = 0;
    for (const std::vector<Stop>& stops : routes) {
      for (std::size_t first = 0; first + lag < stops.size(); ++first) {
        const Stop& a = stops[first];
        const Stop& b = stops[first + lag];
        pairs += 1;
        distances += b.flown_m - a.flown_m;
        products += std::abs(mean_product(a.gradient[0], b.gradient[0]) +
                             mean_product(a.gradient[1], b.gradient[1]));
      }
    }
    if (pairs == 0) {
      return slopes;
    }
    slopes.distances_m.push_back(distances / pairs);
    slopes.products.push_back(products / pairs);
  }
}

/// The mean square of the distance from `place` to where the route is at stop `other`. A planner's
/// route is known only by how far from the start its moves have brought it. That gives the mean
/// cosine between two of them, which is 1 on a straight route and about 0 on one that wanders.
double squared_distance_to_stop(const Voyage& voyage, std::size_t moves_made, Place place,
                                std::size_t other) {
  const Course& course = voyage.course;
  const Point here = course.places[index(place)];
  if (course.fixed) {
    return std::pow(distance(here, course.places[other]), 2);
  }
  const double step = voyage.navigation.step;
  const auto moves = static_cast<double>(moves_made);
  const double steps_out = distance(here, course.places[index(course.start)]) / step;
  const double cosine = moves > 1 ? (steps_out * steps_out - moves) / (moves * (moves - 1)) : 0;
  const double lag = std::abs(moves - static_cast<double>(other));
  return step * step * lag * std::max(1 + (lag - 1) * cosine, 0.0);
}

}  // namespace

double SlopeProducts::at(double squared_distance) const {
  const auto square = [](double metres) { return metres * metres; };
  const auto after = static_cast<std::size_t>(
      std::ranges::upper_bound(distances_m, squared_distance, {}, square) - distances_m.begin());
  if (after == distances_m.size()) {
    return products.back();
  }
  const double before = square(distances_m[after - 1]);
  return std::lerp(products[after - 1], products[after],
                   (squared_distance - before) / (square(distances_m[after]) - before));
}

double SlopeProducts::reading_variance(const Voyage& voyage, std::size_t moves_made,
                                       Place place) const {
  constexpr std::size_t most_terms = 512;
  const Course& course = voyage.course;
  const auto flown = [&](std::size_t stop) { return course.knots[course.stops[stop]]; };
  const std::size_t stride = 1 + course.moves() / most_terms;
  double variance = 0;
  for (std::size_t other = 1 + (moves_made - 1) % stride; other <= course.moves();
       other += stride) {
    variance += at(squared_distance_to_stop(voyage, moves_made, place, other)) *
                error_covariance(voyage.navigation, flown(moves_made), flown(other));
  }
  return variance * static_cast<double>(stride);
}

double SlopeProducts::cells_alike(const Voyage& voyage, Place from, Place to) const {
  if (!voyage.camera || products.front() == 0) {
    return 1;
  }
  const Point here = voyage.course.places[index(from)];
  const Point there = voyage.course.places[index(to)];
  const Point way = plus(there, -1, here);
  double alike = 0;
  for (const Site cell : voyage.cells_read(from, to)) {
    const Point aim = plus(voyage.course.sites.position(cell), -1, here);
    const double aside = (aim.y * way.x - aim.x * way.y) / distance(here, there);
    alike += at(aside * aside) / products.front();
  }
  return alike;
}

Noise SlopeProducts::strayed_label(Noise own, const Voyage& voyage, std::size_t moves_made) const {
  constexpr double least_flip = 1e-4;  // Or two passes that disagree would be impossible.
  const Course& course = voyage.course;
  const double flown = course.knots[course.stops[moves_made]];
  const double variance = error_covariance(voyage.navigation, flown, flown);
  if (variance == 0) {
    return own;
  }
  const double width = course.sites.spacing;
  const double strays = 1 - std::pow(std::erf(width / std::sqrt(8 * variance)), 2);
  const double differs = products.empty() ? 0 : products.front() * width * width / 2;
  const double added = std::max(strays * differs, least_flip) * std::max(1 - 2 * own.flip, 0.0);
  return {.flip = own.flip + added,
          .straying = {.chance = static_cast<float>(strays),
                       .own_flip = static_cast<float>(std::max(own.flip, least_flip))}};
}

Noise SlopeProducts::allowed_for(Noise own, const Voyage& voyage, std::size_t moves_made,
                                 Place from, Place to) const {
  if (labels) {
    return strayed_label(own, voyage, moves_made);
  }
  if (!products.empty()) {
    own.sd = std::hypot(own.sd, std::sqrt(cells_alike(voyage, from, to) *
                                          reading_variance(voyage, moves_made, to)));
  }
  return own;
}

std::vector<SlopeProducts> sensor_slopes(const Belief& model, const Voyage& voyage) {
  const std::unique_ptr<Bank> bank = model.draw(worlds, Key{});
  std::vector<SlopeProducts> slopes;
  for (const Probe& sensor : voyage.sensors) {
    const AttributeTraits& traits = model.domain()->traits[index(sensor.attribute)];
    const SensedField field{*bank, sensor.attribute,
                            traits.type == ValueType::binary || !traits.labels.empty()};
    std::vector<std::vector<Stop>> routes;
    routes.reserve(rays);
    for (std::size_t ray = 0; ray < rays; ++ray) {
      routes.push_back(
          stops_along(field, voyage, 2 * std::numbers::pi * static_cast<double>(ray) / rays));
    }
    slopes.push_back(slope_products(routes));
    slopes.back().labels = field.labels;
  }
  return slopes;
}

}  // namespace sonde
