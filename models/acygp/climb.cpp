#include "sonde/models/acygp/climb.h"

#include <nlopt.h>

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
    if (height > best.height) {
      best = {.point = point, .height = height};
      best_gradient = gradient;
      // Ridges are far flatter than the guess, so a small step alone does not prove a small gain.
      constexpr double flattest = 0.01;
      const double step = (limits.clamp(point - gradient) - point).squaredNorm();
      if (options.curvature * step / 2 < flattest * options.tolerance ||
          options.curvature * std::sqrt(step) < options.level) {
        nlopt_force_stop(optimiser);
      }
    }
    return -height / options.curvature;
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
