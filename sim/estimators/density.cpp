#include "sonde/sim/estimators/density.h"

#include <algorithm>
#include <cmath>

#include "sonde/sim/estimators/digamma.h"

namespace sonde {
namespace {

double side_of_cube(double radius, Finest finest) { return 2 * std::max(radius, finest.distance); }

/// The mean of `term` of the side of the cube round each point that reaches its `k`th other.
template <class Term>
double mean_over_cubes(Points points, std::size_t k, Finest finest, Term term) {
  double sum = 0;
  for (const Ball& ball : make_point_index(points)->balls(k + 1)) {
    sum += term(side_of_cube(ball.radius, finest));
  }
  return sum / static_cast<double>(points.size());
}

}  // namespace

double entropy_by_spacings(std::span<const float> sorted, Finest finest) {
  constexpr std::size_t reach = 2;
  const std::size_t gaps = sorted.size() - 1;
  const auto width = [&](std::size_t gap, std::size_t each_side) {
    return std::max(double{sorted[gap + each_side + 1]} - sorted[gap - each_side], finest.distance);
  };
  const auto term = [&](std::size_t gap) {
    const std::size_t each_side = std::min({reach, gap, gaps - 1 - gap});
    return std::log(width(gap, each_side)) - digamma(2 * each_side + 1);
  };

  // The outermost gaps also stand for half of what lies beyond them.
  double sum = (term(0) + term(gaps - 1)) / 2;
  for (std::size_t gap = 0; gap < gaps;) {
    constexpr std::size_t batch = 6;  // A product of this many floats fits in a double.
    if (gap < reach || gap + batch + reach > gaps) {
      sum += term(gap++);
      continue;
    }
    double product = 1;
    for (const std::size_t end = gap + batch; gap < end; ++gap) {
      product *= width(gap, reach);
    }
    sum += std::log(product) - batch * digamma(2 * reach + 1);
  }
  return sum / static_cast<double>(sorted.size()) + digamma(sorted.size() + 1);
}

double entropy_by_neighbours(Points points, std::size_t k, Finest finest) {
  const double log_side =
      mean_over_cubes(points, k, finest, [](double side) { return std::log(side); });
  return digamma(points.size()) - digamma(k) + static_cast<double>(points.dimensions) * log_side;
}

double mean_density(Points points, std::size_t k, Finest finest) {
  const auto per_volume = [&](double side) {
    return std::pow(side, -static_cast<double>(points.dimensions));
  };
  return static_cast<double>(k - 1) / static_cast<double>(points.size() - 1) *
         mean_over_cubes(points, k, finest, per_volume);
}

double cross_entropy(Points points, const PointIndex& law, std::size_t draws, std::size_t k,
                     Finest finest) {
  double sum = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    sum += std::log(side_of_cube(law.distance(points[i], k), finest));
  }
  const double log_side = sum / static_cast<double>(points.size());
  return digamma(draws + 1) - digamma(k) + static_cast<double>(points.dimensions) * log_side;
}

}  // namespace sonde
