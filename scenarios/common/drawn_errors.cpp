#include "sonde/scenarios/common/drawn_errors.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace sonde {
namespace {

/// In standard deviations. It suits chances of failure from 1e-2 to 1e-7.
constexpr double push_size = 3.9;

Point plus(Point point, double times, Point other) {
  return {point.x + times * other.x, point.y + times * other.y};
}

}  // namespace

DrawnErrors::DrawnErrors(const Voyage& voyage, const VehicleErrors& errors, Key key, Luck luck)
    : voyage_(voyage), errors_(errors) {
  RandomStream random(key.child(0));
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
  if (luck == Luck::bad && knots.back() > 0) {
    mix_bad_luck();
    draw_bad_luck(RandomStream(key.child(1)));
  }
}

Point DrawnErrors::offset(std::size_t knot) const { return offset(knot, knot); }

Point DrawnErrors::offset(std::size_t knot, std::size_t seen) const {
  return plus(walk_[std::min(knot, seen)], voyage_.time_s(knot), drift_);
}

double DrawnErrors::weight(std::size_t moves) const {
  double density = fair_share_ + (loss_share_ > 0 ? loss_share_ * loss_ratio(moves) : 0);
  for (const Push& push : pushes_) {
    density += push.share * push_ratio(push, voyage_.course.stops[moves]);
  }
  return 1 / density;
}

void DrawnErrors::mix_bad_luck() {
  fair_share_ = 0.1;
  loss_share_ = errors_.loss_rate > 0 ? 0.05 : 0;
  const double rest = 1 - fair_share_ - loss_share_;
  const double slant = push_size / std::numbers::sqrt2;
  if (errors_.height_sd() == 0) {
    pushes_ = {{rest, push_size, 0}};
  } else {
    pushes_ = {{0.5 * rest, push_size, 0}, {0.4 * rest, slant, slant}, {0.1 * rest, 0, push_size}};
  }
}

void DrawnErrors::draw_bad_luck(RandomStream random) {
  double pick = random.uniform() - loss_share_;
  if (pick < 0) {
    loss_time_s_ = random.uniform() * voyage_.time_s(walk_.size() - 1);
    return;
  }
  for (const Push& part : pushes_) {
    if ((pick -= part.share) < 0) {
      const std::size_t knot = 1 + random.below(walk_.size() - 1);
      push(part, knot, 2 * std::numbers::pi * random.uniform());
      return;
    }
  }
}

// Each error moves by its covariance with the error at the knot.
void DrawnErrors::push(const Push& push, std::size_t knot, double angle) {
  lower_sds_ += push.down;
  const double sd = voyage_.position_sd(errors_, knot);
  if (sd == 0) {
    return;
  }
  const Point toward = plus({}, push.aside / sd, {std::cos(angle), std::sin(angle)});
  drift_ = plus(drift_, errors_.drift_sd * errors_.drift_sd * voyage_.time_s(knot), toward);
  for (std::size_t at = 0; at < walk_.size(); ++at) {
    const double shared_sd = errors_.position_sd(voyage_.course.knots[std::min(at, knot)], 0);
    walk_[at] = plus(walk_[at], shared_sd * shared_sd, toward);
  }
}

// Of the errors up to knot `seen`. The mean over directions is a Bessel function.
double DrawnErrors::push_ratio(const Push& push, std::size_t seen) const {
  double sum = 0;
  for (std::size_t knot = 1; knot < walk_.size(); ++knot) {
    const double sd = voyage_.position_sd(errors_, knot);
    const double seen_sd =
        errors_.position_sd(voyage_.course.knots[std::min(knot, seen)], voyage_.time_s(knot));
    const double pull = sd > 0 ? push.aside / sd : 0;
    sum += std::cyl_bessel_i(0.0, pull * distance(offset(knot, seen), {})) *
           std::exp(-std::pow(pull * seen_sd, 2) / 2);
  }
  return sum / static_cast<double>(walk_.size() - 1) *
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
