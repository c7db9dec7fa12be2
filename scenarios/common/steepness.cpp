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

/// Of the errors along one axis at two stops.
double error_covariance(const Navigation& navigation, const Stop& a, const Stop& b) {
  const VehicleErrors& errors = navigation.errors;
  return std::pow(errors.position_sd(std::min(a.flown_m, b.flown_m), 0), 2) +
         std::pow(errors.drift_sd / navigation.speed, 2) * a.flown_m * b.flown_m;
}

/// Of the sum of what errors in position add to the readings. The errors persist, so it is more
/// than the sum of their variances unless the slope keeps turning.
double variance_of_sum(const Navigation& navigation, const std::vector<Stop>& stops) {
  double variance = 0;
  for (const Stop& a : stops) {
    for (const Stop& b : stops) {
      const double alike =
          mean_product(a.gradient[0], b.gradient[0]) + mean_product(a.gradient[1], b.gradient[1]);
      variance += std::abs(alike) * error_covariance(navigation, a, b);
    }
  }
  return variance;
}

}  // namespace

std::vector<double> position_noise(const Belief& model, const Voyage& voyage) {
  const std::unique_ptr<Bank> bank = model.draw(worlds, Key{});
  std::vector<double> sds;
  for (const Probe& sensor : voyage.sensors) {
    double variances = 0;
    double readings = 0;
    for (std::size_t ray = 0; ray < rays; ++ray) {
      const std::vector<Stop> stops = stops_along(
          *bank, sensor.attribute, voyage, 2 * std::numbers::pi * static_cast<double>(ray) / rays);
      variances += variance_of_sum(voyage.navigation, stops);
      readings += static_cast<double>(stops.size());
    }
    const bool blends = readings > 0 && is_continuous(*model.domain(), sensor.attribute);
    sds.push_back(blends ? std::sqrt(variances / readings) : 0);
  }
  return sds;
}

}  // namespace sonde
