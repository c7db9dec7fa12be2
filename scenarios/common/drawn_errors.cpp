#include "sonde/scenarios/common/drawn_errors.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace sonde {

DrawnErrors::DrawnErrors(const Voyage& voyage, const VehicleErrors& errors, Key key)
    : voyage_(voyage), errors_(errors) {
  RandomStream random(key);
  const auto normal = [&] { return Point{random.normal(), random.normal()}; };
  const double lifetimes = -std::log1p(-random.uniform());
  loss_time_s_ = errors.loss_rate > 0 ? 3600 * lifetimes / errors.loss_rate
                                      : std::numeric_limits<double>::infinity();
  lower_sds_ = random.normal();
  drift_ = plus({}, errors.drift_sd, normal());
  walk_.push_back(plus({}, errors.start_sd, normal()));
  const std::vector<double>& knots = voyage.course.knots;
  for (std::size_t knot = 1; knot < knots.size(); ++knot) {
    const double sd = std::sqrt(errors.walk * (knots[knot] - knots[knot - 1]));
    walk_.push_back(plus(walk_.back(), sd, normal()));
  }
}

Point DrawnErrors::offset(std::size_t knot) const { return offset(knot, knot); }

Point DrawnErrors::offset(std::size_t knot, std::size_t seen) const {
  return plus(walk_[std::min(knot, seen)], voyage_.time_s(knot), drift_);
}

double DrawnErrors::weight(std::size_t moves) const {
  double density = 1 - pushed_share_ - loss_share_;
  if (loss_share_ > 0) {
    density += loss_share_ * loss_ratio(moves);
  }
  for (const Push& push : pushes_) {
    density += pushed_share_ * push.share * push_ratio(push, voyage_.course.stops[moves]);
  }
  return 1 / density;
}

void DrawnErrors::spoil(std::vector<Push> pushes, Key key) {
  const double end_s = voyage_.time_s(walk_.size() - 1);
  if (end_s == 0) {
    return;
  }
  pushes_ = std::move(pushes);
  loss_share_ = errors_.loss_rate > 0 ? 0.05 : 0;
  pushed_share_ = 0.9 - loss_share_;
  RandomStream random(key);
  double pick = random.uniform() - loss_share_;
  if (pick < 0) {
    loss_time_s_ = random.uniform() * end_s;
    return;
  }
  for (const Push& part : pushes_) {
    pick -= pushed_share_ * part.share;
    if (pick < 0) {
      const double angle = 2 * std::numbers::pi * random.uniform();
      push(part, part.aim.value_or(Push::Aim{1 + random.below(walk_.size() - 1),
                                             {std::cos(angle), std::sin(angle)}}));
      return;
    }
  }
}

// Each error moves by its covariance with the error at the knot.
void DrawnErrors::push(const Push& push, const Push::Aim& aim) {
  lower_sds_ += push.down;
  const double sd = voyage_.position_sd(errors_, aim.knot);
  if (sd == 0) {
    return;
  }
  const Point toward = plus({}, push.aside / sd, aim.direction);
  drift_ = plus(drift_, errors_.drift_sd * errors_.drift_sd * voyage_.time_s(aim.knot), toward);
  for (std::size_t knot = 0; knot < walk_.size(); ++knot) {
    const double shared_sd = errors_.position_sd(voyage_.course.knots[std::min(knot, aim.knot)], 0);
    walk_[knot] = plus(walk_[knot], shared_sd * shared_sd, toward);
  }
}

// Of the errors up to knot `seen`. The mean over directions is a Bessel function.
double DrawnErrors::push_ratio(const Push& push, std::size_t seen) const {
  const std::size_t first = push.aim ? push.aim->knot : 1;
  const std::size_t last = push.aim ? first : walk_.size() - 1;
  double sum = 0;
  for (std::size_t knot = first; knot <= last; ++knot) {
    const double sd = voyage_.position_sd(errors_, knot);
    const double seen_sd =
        errors_.position_sd(voyage_.course.knots[std::min(knot, seen)], voyage_.time_s(knot));
    const double pull = sd > 0 ? push.aside / sd : 0;
    const Point pulled = plus({}, pull, offset(knot, seen));
    sum += std::exp(-std::pow(pull * seen_sd, 2) / 2) *
           (push.aim ? std::exp(pulled.x * push.aim->direction.x + pulled.y * push.aim->direction.y)
                     : std::cyl_bessel_i(0.0, distance(pulled, {})));
  }
  return sum / static_cast<double>(last - first + 1) *
         std::exp(push.down * (lower_sds_ - push.down / 2));
}

// Of a loss on the last move made, or of none so far.
double DrawnErrors::loss_ratio(std::size_t moves) const {
  const std::vector<std::size_t>& stops = voyage_.course.stops;
  const double now_s = voyage_.time_s(stops[moves]);
  const double end_s = voyage_.time_s(stops.back());
  if (!lost(stops[moves])) {
    return (1 - now_s / end_s) / (1 - errors_.loss_within(now_s));
  }
  const double last_s = voyage_.duration_s(moves - 1);
  return last_s / end_s / ((1 - errors_.loss_within(now_s - last_s)) * errors_.loss_within(last_s));
}

}  // namespace sonde
