#pragma once

#include <Eigen/Core>
#include <functional>

namespace sonde {

/// Limits on each coordinate of a point. They may be infinite, or equal.
struct Limits {
  Eigen::VectorXd least;
  Eigen::VectorXd most;

  [[nodiscard]] Eigen::VectorXd clamp(const Eigen::VectorXd& point) const {
    return point.cwiseMax(least).cwiseMin(most);
  }
};

/// Returns the height at a point, and sets the gradient there, which comes with the right size.
using Hill = std::function<double(const Eigen::VectorXd& point, Eigen::VectorXd& gradient)>;

struct ClimbOptions {
  double tolerance = 1e-4;  ///< A gain in height that is not worth another step.
  double curvature = 1;     ///< A guess at minus the second derivative, which sizes the first step.
  int most_evaluations = 200;
  double level = 0;  ///< A gradient no steeper than this ends the search, whatever the last gain.
  /// Minus the second derivatives, as searches of similar hills have found them, or empty. A search
  /// starts with Newton's steps by them, and leaves in them what it has found itself.
  Eigen::MatrixXd* bends = nullptr;
};

struct Summit {
  Eigen::VectorXd point;
  double height = 0;
};

/// The highest point that a bounded quasi-Newton search meets, from the nearest point to `start`
/// within the limits. Whatever `hill` throws passes through.
[[nodiscard]] Summit climb(const Hill& hill, const Eigen::VectorXd& start, const Limits& limits,
                           const ClimbOptions& options = {});

}  // namespace sonde
