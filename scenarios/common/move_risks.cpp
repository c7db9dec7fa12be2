#include "sonde/scenarios/common/move_risks.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "sonde/core/normal.h"

namespace sonde {

MoveRisks::MoveRisks(std::shared_ptr<const Voyage> voyage, double guard)
    : voyage_(std::move(voyage)), guard_(guard) {
  const VehicleErrors& errors = voyage_->navigation.errors;
  if (errors.height_sd() == 0) {
    rungs_.push_back({&voyage_->obstacles(errors, 0), 1});
    return;
  }
  below_rungs_ = 1;
  for (int halves = 0; halves <= 12; ++halves) {
    const double sds = halves / 2.0;
    const double below = chance_below(-sds);
    rungs_.push_back({&voyage_->obstacles(errors, sds), below_rungs_ - below});
    below_rungs_ = below;
  }
}

double MoveRisks::operator()(std::size_t move, Place from, Place to) const {
  const Navigation& navigation = voyage_->navigation;
  const std::vector<Leg> parts = voyage_->legs(navigation.errors, move, from, to);
  double total = below_rungs_ + navigation.errors.loss_within(voyage_->duration_s(move));
  for (const Rung& rung : rungs_) {
    double risk = 0;
    for (const Leg& leg : parts) {
      risk += rung.obstacles->risk(leg, navigation.clearance);
    }
    total += rung.chance * std::min(guarded(risk), 1.0);
  }
  return std::min(total, 1.0);
}

bool MoveRisks::blocked(std::size_t move, Place from, Place to) const {
  const Navigation& navigation = voyage_->navigation;
  return std::ranges::any_of(voyage_->legs(navigation.errors, move, from, to), [&](const Leg& leg) {
    return rungs_.front().obstacles->hit(leg.from, leg.to, navigation.clearance);
  });
}

// A move whose risk is the normal tail beyond z can fail only if the error is z standard deviations
// long at some knot. No route changes the chance of that, which is at most exp(-z^2 / 2) a knot.
// Birnbaum's bound on Mills's ratio gives it as a multiple of the tail.
double MoveRisks::guarded(double risk) const {
  if (guard_ == 0 || risk == 0) {
    return risk;
  }
  const double most_z = std::sqrt(std::max(-2 * std::log(2 * risk), 0.0));
  const double in_any_direction =
      std::sqrt(2 * std::numbers::pi) * (most_z + std::hypot(most_z, 2)) / 2;
  const auto knots = static_cast<double>(voyage_->course.knots.size());
  return risk * std::pow(knots * in_any_direction, guard_);
}

}  // namespace sonde
