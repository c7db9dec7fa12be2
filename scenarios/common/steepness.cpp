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
  Values values;                 ///< In each world, less their mean.
  std::vector<Values> gradient;  ///< Along each axis, in each world.
  double slope = 0;              ///< Its root mean square.
  double mean_slope = 0;
};

double mean_of(const Values& values) { return std::reduce(values.begin(), values.end()) / worlds; }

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
  Stop stop{.values = values_at(bank, attribute, site)};
  const Point at = sites.position(site);
  for (const Point step : {Point{sites.spacing, 0}, Point{0, sites.spacing}}) {
    const Site ahead = sites.nearest({at.x + step.x, at.y + step.y});
    Values rise = values_at(bank, attribute,
                            ahead != site ? ahead : sites.nearest({at.x - step.x, at.y - step.y}));
    const double run = ahead != site ? sites.spacing : -sites.spacing;
    std::ranges::transform(rise, stop.values, rise.begin(),
                           [run](double there, double here) { return (there - here) / run; });
    stop.slope = std::hypot(stop.slope, std::sqrt(mean_product(rise, rise)));
    stop.mean_slope = std::hypot(stop.mean_slope, mean_of(rise));
    stop.gradient.push_back(std::move(rise));
  }
  const double mean = mean_of(stop.values);
  for (double& value : stop.values) {
    value -= mean;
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

/// Conditions the errors on one reading after another. A reading is the field, plus its slope times
/// the error, plus noise. Returns the greatest share of an error's variance that they explain to
/// one who knows this much of the slope.
double share_revealed(const Navigation& navigation, const std::vector<Stop>& stops, Noise noise,
                      double Stop::*slope) {
  const std::size_t count = stops.size();
  const auto unknown_slope = [&](const Stop& stop) {
    return std::sqrt(std::max(std::pow(stop.slope, 2) - std::pow(stop.*slope, 2), 0.0));
  };
  std::vector<Values> joint(2 * count, Values(2 * count));  // Readings, and then errors.
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < count; ++b) {
      const double errors = error_covariance(navigation, stops[a], stops[b]);
      joint[a][b] =
          mean_product(stops[a].values, stops[b].values) +
          (stops[a].*slope * stops[b].*slope + unknown_slope(stops[a]) * unknown_slope(stops[b])) *
              errors;
      joint[a][count + b] = joint[count + b][a] = stops[a].*slope * errors;
      joint[count + a][count + b] = errors;
    }
    joint[a][a] += 1e-9 * joint[a][a] + noise.sd * noise.sd;
  }
  double most = 0;
  for (std::size_t read = 0; read < count; ++read) {
    for (std::size_t a = read + 1; joint[read][read] > 0 && a < 2 * count; ++a) {
      for (std::size_t b = read + 1; b < 2 * count; ++b) {
        joint[a][b] -= joint[a][read] * joint[read][b] / joint[read][read];
      }
    }
    if (const double before = error_covariance(navigation, stops[read], stops[read]); before > 0) {
      most = std::max(most, 1 - joint[count + read][count + read] / before);
    }
  }
  return most;
}

}  // namespace

Steepness steepness_of(const Belief& model, const Voyage& voyage) {
  const std::unique_ptr<Bank> bank = model.draw(worlds, Key{});
  Steepness steepness;
  for (const Probe& sensor : voyage.sensors) {
    double guard = 0;
    double variances = 0;
    double readings = 0;
    for (std::size_t ray = 0; ray < rays; ++ray) {
      const std::vector<Stop> stops = stops_along(
          *bank, sensor.attribute, voyage, 2 * std::numbers::pi * static_cast<double>(ray) / rays);
      const auto share = [&](double Stop::*slope) {
        return share_revealed(voyage.navigation, stops, sensor.noise, slope);
      };
      // A planner gains by the correlation of its estimate with the error, if it knows which way
      // the field slopes. Otherwise the gains of that order cancel.
      guard = std::max({guard, std::sqrt(share(&Stop::mean_slope)), share(&Stop::slope)});
      variances += variance_of_sum(voyage.navigation, stops);
      readings += static_cast<double>(stops.size());
    }
    steepness.guard = std::min(steepness.guard + guard, 1.0);
    const bool blends = readings > 0 && is_continuous(*model.domain(), sensor.attribute);
    steepness.reading_sds.push_back(blends ? std::sqrt(variances / readings) : 0);
  }
  return steepness;
}

}  // namespace sonde
