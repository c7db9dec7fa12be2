#include "sonde/models/acygp/climb.h"

#include <nlopt.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <memory>

namespace sonde {
namespace {

/// What NLopt's callback needs. NLopt minimises, and takes the curvature to be 1 at first, so it
/// sees the hill upside down and divided by the curvature.
struct Ascent {
  const Hill& hill;
  const Limits& limits;
  const ClimbOptions& options;
  nlopt_opt optimiser;
  Summit best;
  std::exception_ptr thrown;
  Eigen::VectorXd best_gradient;
  bool level = false;  ///< Whether the best point is as good as the top.

  double depth(const Eigen::VectorXd& point, Eigen::VectorXd& gradient) {
    if (best_gradient.size() > 0 && point == best.point) {  // NLopt often asks twice.
      gradient = best_gradient;
      return -best.height / options.curvature;
    }
    const double height = hill(point, gradient);
    if (!std::isfinite(height)) {
      gradient.setZero();
      return std::numeric_limits<float>::max();
    }
    gradient /= -options.curvature;
    if (options.bends != nullptr && best_gradient.size() > 0 && !gradient.isZero(0)) {
      learn_bend(point - best.point, options.curvature * (gradient - best_gradient));
    }
    if (height > best.height) {
      best = {.point = point, .height = height};
      best_gradient = gradient;
      // Ridges are far flatter than the guess, so a small step alone does not prove a small gain.
      constexpr double flattest = 0.01;
      const double step = (limits.clamp(point - gradient) - point).squaredNorm();
      level = options.curvature * step / 2 < flattest * options.tolerance ||
              options.curvature * std::sqrt(step) < options.level;
      if (level) {
        nlopt_force_stop(optimiser);
      }
    }
    return -height / options.curvature;
  }

  /// The update of BFGS, from how far the slope fell over a step.
  void learn_bend(const Eigen::VectorXd& step, const Eigen::VectorXd& fall) const {
    Eigen::MatrixXd& bends = *options.bends;
    if (!(step.dot(fall) > 1e-3 * step.norm() * fall.norm())) {
      return;
    }
    if (bends.size() == 0) {
      bends = options.curvature * Eigen::MatrixXd::Identity(step.size(), step.size());
    }
    const Eigen::VectorXd expected = bends * step;
    bends += fall * fall.transpose() / step.dot(fall) -
             expected * expected.transpose() / step.dot(expected);
  }

  /// From the best point, along the coordinates that no limit holds.
  [[nodiscard]] Eigen::VectorXd newton_step() const {
    const Eigen::ArrayX<bool> held =
        limits.clamp(best.point - best_gradient).cwiseEqual(best.point);
    const Eigen::VectorXd mask = (!held).cast<double>();
    Eigen::MatrixXd bends = mask.asDiagonal() * *options.bends * mask.asDiagonal();
    bends.diagonal() = options.bends->diagonal();
    const Eigen::VectorXd step =
        bends.ldlt().solve(-options.curvature * mask.cwiseProduct(best_gradient));
    return step / std::max(1.0, step.lpNorm<Eigen::Infinity>());
  }

  /// NLopt cannot be told the bends, so it takes over only if they prove a poor guide.
  void follow_bends() {
    constexpr int most_steps = 12;
    constexpr int most_slips = 2;
    Eigen::VectorXd gradient(best.point.size());
    depth(Eigen::VectorXd(best.point), gradient);
    for (int steps = 0, slips = 0;
         best_gradient.size() > 0 && !level && steps < most_steps && slips < most_slips; ++steps) {
      const double before = best.height;
      depth(limits.clamp(best.point + newton_step()), gradient);
      slips += best.height > before ? 0 : 1;
    }
  }
};

double call_back(unsigned size, const double* at, double* slopes, void* data) {
  Ascent& ascent = *static_cast<Ascent*>(data);
  try {
    Eigen::VectorXd gradient(size);
    const double depth = ascent.depth(Eigen::VectorXd::Map(at, size), gradient);
    if (slopes != nullptr) {
      Eigen::VectorXd::Map(slopes, size) = gradient;
    }
    return depth;
  } catch (...) {
    ascent.thrown = std::current_exception();
    nlopt_force_stop(ascent.optimiser);
    return 0;
  }
}

}  // namespace

Summit climb(const Hill& hill, const Eigen::VectorXd& start, const Limits& limits,
             const ClimbOptions& options) {
  Eigen::VectorXd point = limits.clamp(start);
  if (limits.least == limits.most) {
    Eigen::VectorXd gradient(point.size());
    return {.point = point, .height = hill(point, gradient)};
  }
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser(
      nlopt_create(NLOPT_LD_LBFGS, point.size()), nlopt_destroy);
  Ascent ascent{.hill = hill,
                .limits = limits,
                .options = options,
                .optimiser = optimiser.get(),
                .best = {.point = point, .height = -std::numeric_limits<double>::infinity()}};
  if (options.bends != nullptr && options.bends->size() > 0) {
    ascent.follow_bends();
    if (ascent.level) {
      return ascent.best;
    }
    point = ascent.best.point;
  }
  nlopt_set_min_objective(optimiser.get(), call_back, &ascent);
  nlopt_set_lower_bounds(optimiser.get(), limits.least.data());
  nlopt_set_upper_bounds(optimiser.get(), limits.most.data());
  nlopt_set_ftol_abs(optimiser.get(), options.tolerance / options.curvature);
  nlopt_set_maxeval(optimiser.get(), options.most_evaluations);
  nlopt_set_vector_storage(optimiser.get(), 20);  // The default clears megabytes for each search.
  double depth = 0;
  nlopt_optimize(optimiser.get(), point.data(), &depth);  // However it ends, the best point stands.
  if (ascent.thrown) {
    std::rethrow_exception(ascent.thrown);
  }
  return ascent.best;
}

}  // namespace sonde
