#pragma once

#include <cstddef>
#include <vector>

#include "sonde/scenarios/common/pushes.h"
#include "sonde/sim/mission/motion.h"

namespace sonde {

/// The random errors of one mission. They are drawn before it starts, so every route meets the same
/// ones, and weights are right however a planner reacts to them.
class DrawnErrors {
 public:
  /// It keeps the references.
  DrawnErrors(const Voyage& voyage, const VehicleErrors& errors, Key key);

  /// Makes them a draw from a mixture: fair ones, pushed ones, and ones with a background loss at a
  /// random time. It is called at most once.
  void spoil(std::vector<Push> pushes, Key key);

  /// From the mean position.
  [[nodiscard]] Point offset(std::size_t knot) const;

  /// How much lower the vehicle is than it thinks, in standard deviations.
  [[nodiscard]] double lower_sds() const { return lower_sds_; }

  /// Whether a background loss has come by this knot.
  [[nodiscard]] bool lost(std::size_t knot) const { return loss_time_s_ < voyage_.time_s(knot); }

  /// As in Motion, for a mission that has made so many moves. It is never above 10.
  [[nodiscard]] double weight(std::size_t moves) const;

 private:
  void push(const Push& push, const Push::Aim& aim);

  /// The error at `knot`, but for the walk after `seen`.
  [[nodiscard]] Point offset(std::size_t knot, std::size_t seen) const;

  // The densities of the parts of the mixture, over that of a fair draw.
  [[nodiscard]] double push_ratio(const Push& push, std::size_t seen) const;
  [[nodiscard]] double loss_ratio(std::size_t moves) const;

  const Voyage& voyage_;
  const VehicleErrors& errors_;
  std::vector<Push> pushes_;
  double loss_share_ = 0;
  double pushed_share_ = 0;

  Point drift_;
  std::vector<Point> walk_;  ///< At each knot, with the error at the start.
  double lower_sds_ = 0;
  double loss_time_s_ = 0;
};

}  // namespace sonde
