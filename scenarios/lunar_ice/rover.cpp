#include "sonde/scenarios/lunar_ice/rover.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "sonde/scenarios/common/vehicle_options.h"

namespace sonde {
namespace {

constexpr double rover_hour_s = 3600;
constexpr int most_rover_hours = 30'000;

std::uint32_t rover_condition(int hour, int charge) {
  return static_cast<std::uint32_t>(hour) << 16 | static_cast<std::uint32_t>(charge);
}

/// In parts of a battery that has `full` of them, rounded down.
int charge_of(double watt_hours, const Options& options, int full) {
  return static_cast<int>(
      std::floor(std::clamp(watt_hours / options.number("battery_wh"), -2.0, 2.0) * full));
}

/// The distance and risk of a straight drive. None if it is too steep, or meets a gap.
std::optional<Move> drive_between(Point from, Point to, const PolarTerrain& terrain,
                                  const Options& options) {
  const double steepest = options.number("steepest");
  const double slope_doubling = options.number("slope_doubling");
  const double roughness_doubling = options.number("roughness_doubling");
  const int pieces = static_cast<int>(std::ceil(2 * distance(from, to) / terrain.cell_m()));
  const double piece_m = distance(from, to) / pieces;
  Move move;
  double level_m = 0;  // Of smooth, level ground with the same risk.
  for (int piece = 0; piece < pieces; ++piece) {
    const auto along = [&](double offset) {
      const double share = (piece + offset) / pieces;
      return Point{std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
    };
    const auto [slope, roughness] = terrain.footing(along(0.5));
    const double length = std::hypot(piece_m, terrain.height(along(1)) - terrain.height(along(0)));
    if (std::isnan(slope + length) || slope > steepest) {
      return std::nullopt;
    }
    move.distance_m += length;
    level_m += length * std::exp2(slope / slope_doubling + roughness / roughness_doubling);
  }
  move.risk = -std::expm1(-options.number("stuck_per_km") * level_m / 1000);
  return move;
}

}  // namespace

std::vector<Option> SolarRover::options() {
  const auto number = [](const char* name, const char* help, double usual, double least,
                         double most) {
    return Option{.name = name,
                  .type = OptionType::number,
                  .help = help,
                  .fallback = usual,
                  .least = least,
                  .most = most};
  };
  const auto hours = [](const char* name, const char* help, int usual) {
    return Option{.name = name,
                  .type = OptionType::integer,
                  .help = help,
                  .fallback = usual,
                  .least = 1,
                  .most = 1000};
  };
  Option moves = moves_option();
  moves.fallback = 12;
  return {
      moves,
      number("speed", "how fast the rover drives, in m/s", 0.05, 1e-4, 100),
      hours("drill_hours", "how long a hole takes to drill", 6),
      hours("rest_hours", "how long a rest lasts, which is a move to the rover's own place", 12),
      number("battery_wh", "what the battery holds, in watt-hours; it starts full", 6000, 1, 1e9),
      number("solar_w", "watts that the panel gives while the rover stands in light", 400, 0, 1e9),
      number("idle_w", "watts that the rover always draws", 80, 0, 1e9),
      number("drive_w", "further watts that driving draws", 200, 0, 1e9),
      number("drill_w", "further watts that drilling draws", 200, 0, 1e9),
      number("panel_height", "how far the solar panel is above the ground, in m", 2, 0, 1000),
      number("outlive_days", "how long after the longest mission the rover must be able to survive",
             14, 0, 1000),
      number("sun_longitude",
             "the longitude that the sun stands over at the start, in degrees east", 0, -360, 360),
      number("season",
             "the time of year at the start, in degrees after midsummer, of 360 in a year", -15,
             -360, 360),
      number("steepest", "the steepest slope that the rover drives on, in degrees", 25, 0, 90),
      number("stuck_per_km", "the rate of getting stuck on smooth, level ground", 2e-4, 0, 1),
      number("slope_doubling", "degrees of slope that double `stuck_per_km`", 4, 0.5, 1e9),
      number("roughness_doubling", "degrees of roughness that double `stuck_per_km`", 8, 0.5, 1e9),
  };
}

SolarRover::SolarRover(const Options& options, const PolarTerrain& terrain, const Lattice& sites,
                       SiteSensors sensors)
    : sensors_(std::move(sensors)), moves_(static_cast<std::uint32_t>(options.integer("moves"))) {
  const auto stay = [&](const char* duration, double watts) {
    const auto hours = static_cast<int>(options.integer(duration));
    return Stay{.hours = hours,
                .energy_j = watts * hours * rover_hour_s,
                .dark_gain = charge_of(-watts, options, full),
                .lit_gain = charge_of(options.number("solar_w") - watts, options, full)};
  };
  rest_ = stay("rest_hours", options.number("idle_w"));
  drill_ = stay("drill_hours", options.number("idle_w") + options.number("drill_w"));
  add_drives(options, terrain, sites);
  dearest_.duration_s =
      std::max(dearest_.duration_s + drill_.hours * rover_hour_s, rest_.hours * rover_hour_s);
  dearest_.energy_j = std::max(dearest_.energy_j + drill_.energy_j, rest_.energy_j);

  const double hours =
      std::ceil(moves_ * dearest_.duration_s / rover_hour_s + 24 * options.number("outlive_days"));
  constexpr double most_slots = 5e7;
  if (const double most =
          std::min<double>(most_rover_hours, most_slots / static_cast<double>(sites.size()));
      hours > most) {
    options.fail(
        "moves",
        fmt::format(
            "the rover must look {:.0f} hours ahead, and with {} sites the limit is {:.0f}; "
            "lower 'moves' or 'outlive_days', or raise 'speed'",
            hours, sites.size(), std::floor(most)));
  }
  hours_ = static_cast<int>(hours);
  add_light(options, terrain, sites);
  find_needs();
}

void SolarRover::add_drives(const Options& options, const PolarTerrain& terrain,
                            const Lattice& sites) {
  const double watts = options.number("idle_w") + options.number("drive_w");
  drives_.resize(sites.size());
  for (std::uint32_t from = 0; from < sites.size(); ++from) {
    const Point here = sites.position(Site{from});
    for (const auto& [east, north] :
         {Point{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}) {
      const Point there{here.x + east * sites.spacing, here.y + north * sites.spacing};
      const Site to = sites.nearest(there);
      std::optional<Move> move = drive_between(here, there, terrain, options);
      if (!move || distance(sites.position(to), there) > sites.spacing / 2) {
        continue;
      }
      const double hours = std::ceil(move->distance_m / options.number("speed") / rover_hour_s);
      move->to = static_cast<Place>(to);
      move->duration_s = hours * rover_hour_s;
      move->energy_j = watts * move->duration_s;
      drives_[from].push_back(
          {*move, static_cast<int>(hours), -charge_of(-watts * hours, options, full)});
      for (double Move::*cost :
           {&Move::duration_s, &Move::energy_j, &Move::distance_m, &Move::risk}) {
        dearest_.*cost = std::max(dearest_.*cost, (*move).*cost);
      }
    }
  }
}

void SolarRover::add_light(const Options& options, const PolarTerrain& terrain,
                           const Lattice& sites) {
  constexpr double degree = std::numbers::pi / 180;
  const PolarSun sun{options.number("sun_longitude") * degree, options.number("season") * degree};
  for (std::uint32_t site = 0; site < sites.size(); ++site) {
    const Skyline skyline(terrain, sites.position(Site{site}), options.number("panel_height"));
    for (int hour = 0; hour < hours_; ++hour) {
      lit_.push_back(skyline.lit(sun.after(hour)) && skyline.lit(sun.after(hour + 1)));
    }
  }
}

// Backwards in time. A rover that only has to survive rests or drives, and never drills.
void SolarRover::find_needs() {
  needs_.resize(lit_.size());
  for (int hour = hours_; hour-- > 0;) {
    for (std::uint32_t site = 0; site < drives_.size(); ++site) {
      const Place place{site};
      int least = need(place, hour + rest_.hours);
      for (int left = rest_.hours; left-- > 0 && least < hopeless;) {
        least = std::clamp(least - gain(rest_, place, hour + left), 0, hopeless);
      }
      for (const Drive& drive : drives_[site]) {
        least = std::min(least, drive.charge + need(drive.move.to, hour + drive.hours));
      }
      needs_[slot(place, hour)] = static_cast<std::uint16_t>(least);
    }
  }
}

std::optional<std::uint32_t> SolarRover::after(const Stay& stay, Place place, int hour,
                                               int charge) const {
  const int end = hour + stay.hours;
  for (; hour < end && charge >= 0; ++hour) {
    charge = std::min(charge + gain(stay, place, hour), full);
  }
  return charge >= need(place, end) ? std::optional(rover_condition(end, charge)) : std::nullopt;
}

std::optional<VehicleState> SolarRover::landed_at(Place place) const {
  if (need(place, 0) > full) {
    return std::nullopt;
  }
  return VehicleState{.place = place, .moves_left = moves_, .condition = rover_condition(0, full)};
}

int SolarRover::longest_night(Place place) const {
  int longest = 0;
  for (int hour = 0, night = 0; hour < hours_; ++hour) {
    night = lit_[slot(place, hour)] ? 0 : night + 1;
    longest = std::max(longest, night);
  }
  return longest;
}

std::span<const Move> SolarRover::moves(const VehicleState& state, Arena& arena) const {
  const auto hour = static_cast<int>(state.condition >> 16);
  const auto charge = static_cast<int>(state.condition & 0xffff);
  if (state.moves_left == 0 || hour >= hours_) {
    return {};
  }
  const std::vector<Drive>& drives = drives_[index(state.place)];
  const std::span<Move> open = arena.take<Move>(drives.size() + 1);
  std::size_t count = 0;
  if (const auto rested = after(rest_, state.place, hour, charge)) {
    open[count++] = {.to = state.place,
                     .condition = *rested,
                     .duration_s = rest_.hours * rover_hour_s,
                     .energy_j = rest_.energy_j};
  }
  for (const Drive& drive : drives) {
    const int arrival = hour + drive.hours;
    const int left = charge - drive.charge;
    Move move = drive.move;
    if (const auto drilled = after(drill_, move.to, arrival, left)) {
      move.condition = *drilled;
      move.duration_s += drill_.hours * rover_hour_s;
      move.energy_j += drill_.energy_j;
      move.probes = sensors_.at(move.to);
      open[count++] = move;
    } else if (left >= need(move.to, arrival)) {
      move.condition = rover_condition(arrival, left);
      open[count++] = move;
    }
  }
  return open.first(count);
}

}  // namespace sonde
