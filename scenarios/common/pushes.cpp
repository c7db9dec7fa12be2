#include "sonde/scenarios/common/pushes.h"

#include <cmath>
#include <numbers>

namespace sonde {
namespace {

constexpr double aimed_share = 0.6;
constexpr int directions = 16;

// In standard deviations.
constexpr double blind_size = 3.9;  ///< It suits chances of failure from 1e-2 to 1e-7.
constexpr double stride = 0.4;
constexpr int most_strides = 17;
constexpr int strides_past_nearest = 4;

std::vector<Push> blind_pushes(const VehicleErrors& errors) {
  if (errors.height_sd() == 0) {
    return {{1, blind_size, 0}};
  }
  const double slant = blind_size / std::numbers::sqrt2;
  return {{0.5, blind_size, 0}, {0.4, slant, slant}, {0.1, 0, blind_size}};
}

/// Adds the least push in each direction that makes the leg collide, with its density as its share.
void aim_at(const Obstacles& obstacles, const Leg& leg, double clearance, Push push,
            std::vector<Push>& pushes) {
  const auto within = [&](int strides) {
    return obstacles.hit(leg.from, leg.to, clearance + strides * stride * leg.to_sd);
  };
  if (!within(most_strides)) {
    return;
  }
  int nearest = 0;
  while (!within(nearest)) {
    ++nearest;
  }
  for (int turn = 0; turn < directions; ++turn) {
    const double angle = 2 * std::numbers::pi * turn / directions;
    const Point toward = push.aim->direction = {std::cos(angle), std::sin(angle)};
    for (int strides = nearest; strides <= nearest + strides_past_nearest; ++strides) {
      push.aside = strides * stride;
      if (obstacles.hit(plus(leg.from, push.aside * leg.from_sd, toward),
                        plus(leg.to, push.aside * leg.to_sd, toward), clearance)) {
        push.share = std::exp(-(push.aside * push.aside + push.down * push.down) / 2);
        pushes.push_back(push);
        break;
      }
    }
  }
}

std::vector<Push> aimed_pushes(const Voyage& voyage, const VehicleErrors& errors,
                               std::span<const Place> route) {
  std::vector<Push> pushes;
  for (int rung = 0; rung <= (errors.height_sd() > 0 ? 5 : 0); ++rung) {
    const Obstacles& obstacles = voyage.obstacles(errors, rung);
    for (std::size_t move = 0; move < route.size(); ++move) {
      const Place from = move == 0 ? voyage.course.start : route[move - 1];
      const std::vector<Leg> legs = voyage.legs(errors, move, from, route[move]);
      for (std::size_t knot = voyage.course.stops[move + 1] - legs.size(); const Leg& leg : legs) {
        aim_at(obstacles, leg, voyage.navigation.clearance,
               {.down = 1.0 * rung, .aim = Push::Aim{.knot = ++knot}}, pushes);
      }
    }
  }
  return pushes;
}

void scale_to(double total, std::vector<Push>& pushes) {
  double sum = 0;
  for (const Push& push : pushes) {
    sum += push.share;
  }
  for (Push& push : pushes) {
    push.share *= total / sum;
  }
}

}  // namespace

std::vector<Push> pushes_for(const Voyage& voyage, const VehicleErrors& errors,
                             std::span<const Place> route) {
  std::vector<Push> pushes = aimed_pushes(voyage, errors, route);
  std::vector<Push> blind = blind_pushes(errors);
  if (!pushes.empty()) {
    scale_to(aimed_share, pushes);
    scale_to(1 - aimed_share, blind);
  }
  pushes.insert(pushes.end(), blind.begin(), blind.end());
  return pushes;
}

}  // namespace sonde
