#include "sonde/scenarios/common/steepness.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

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

Values values_at(const Bank& bank, Attribute attribute, Site site) {
  Values values(worlds);
  for (std::size_t world = 0; world < worlds; ++world) {
    values[world] = bank.value({attribute, site}, world);
  }
  return values;
}

Stop stop_at(const Bank& bank, Attribute attribute, const Lattice& sites, Site site) {
  const Values values = values_at(bank, attribute, site);
  Stop stop;
  const Point at = sites.position(site);
  for (const Point step : {Point{sites.spacing, 0}, Point{0, sites.spacing}}) {
    const Site ahead = sites.nearest({at.x + step.x, at.y + step.y});
    Values rise = values_at(bank, attribute,
                            ahead != site ? ahead : sites.nearest({at.x - step.x, at.y - step.y}));
    const double run = ahead != site ? sites.spacing : -sites.spacing;
    std::ranges::transform(rise, values, rise.begin(),
                           [run](double there, double here) { return (there - here) / run; });
    stop.gradient.push_back(std::move(rise));
  }
  return stop;
}

/// A step apart, or further if there would be too many. They end at the edge of the sites.
std::vector<Stop> stops_along(const Bank& bank, Attribute attribute, const Voyage& voyage,
                              double angle) {
  const Course& course = voyage.course;
  const Point start = course.places[index(course.start)];
  const std::size_t count = std::min(course.knots.size() - 1, most_stops);
  std::vector<Stop> stops;
  for (std::size_t stop = 1; stop <= count; ++stop) {
    const double flown = course.knots[stop * (course.knots.size() - 1) / count];
    const Point point{start.x + flown * std::cos(angle), start.y + flown * std::sin(angle)};
    const Site site = course.sites.nearest(point);
    if (distance(course.sites.position(site), point) > course.sites.spacing) {
      break;
    }
    stops.push_back(stop_at(bank, attribute, course.sites, site));
    stops.back().flown_m = flown;
  }
  return stops;
}

/// Of the errors along one axis after flying two distances.
double error_covariance(const Navigation& navigation, double a_m, double b_m) {
  const VehicleErrors& errors = navigation.errors;
  return std::pow(errors.position_sd(std::min(a_m, b_m), 0), 2) +
         std::pow(errors.drift_sd / navigation.speed, 2) * a_m * b_m;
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
  if (products.empty()) {
    return 0;
  }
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

std::vector<SlopeProducts> sensor_slopes(const Belief& model, const Voyage& voyage) {
  const std::unique_ptr<Bank> bank = model.draw(worlds, Key{});
  std::vector<SlopeProducts> slopes;
  for (const Probe& sensor : voyage.sensors) {
    std::vector<std::vector<Stop>> routes;
    const bool blends = is_continuous(*model.domain(), sensor.attribute);
    for (std::size_t ray = 0; blends && ray < rays; ++ray) {
      routes.push_back(stops_along(*bank, sensor.attribute, voyage,
                                   2 * std::numbers::pi * static_cast<double>(ray) / rays));
    }
    slopes.push_back(slope_products(routes));
  }
  return slopes;
}

}  // namespace sonde
