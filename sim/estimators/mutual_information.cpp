#include "sonde/sim/estimators/mutual_information.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "sonde/sim/estimators/digamma.h"
#include "sonde/sim/estimators/distinct_points.h"
#include "sonde/sim/estimators/groups.h"
#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/estimators/point_index.h"

namespace sonde {
namespace {

void check(std::size_t draws, Points points, std::size_t k) {
  if (points.dimensions == 0 || points.coordinates.size() != draws * points.dimensions) {
    throw std::invalid_argument("both variables must have the same number of draws");
  }
  if (k == 0) {
    throw std::invalid_argument("k must be at least 1");
  }
  if (!std::ranges::all_of(points.coordinates, [](double x) { return std::isfinite(x); })) {
    throw std::invalid_argument("every coordinate must be finite");
  }
}

/// The coordinates, each over its standard deviation unless it is constant.
std::vector<double> standardised(Points points) {
  std::vector<double> scaled(points.coordinates.begin(), points.coordinates.end());
  std::vector<double> column(points.size());
  for (std::size_t axis = 0; axis < points.dimensions; ++axis) {
    for (std::size_t i = 0; i < column.size(); ++i) {
      column[i] = points[i][axis];
    }
    const double spread = moments_of(column).spread;
    for (std::size_t at = axis; at < scaled.size(); at += points.dimensions) {
      scaled[at] /= spread > 0 ? spread : 1;
    }
  }
  return scaled;
}

std::vector<double> side_by_side(Points x, Points y) {
  std::vector<double> coordinates(x.coordinates.size() + y.coordinates.size());
  auto end = coordinates.begin();
  for (std::size_t i = 0; i < x.size(); ++i) {
    end = std::ranges::copy(y[i], std::ranges::copy(x[i], end).out).out;
  }
  return coordinates;
}

double observed_entropy(const DistinctPoints& distinct) {
  const auto draws = static_cast<double>(distinct.codes().size());
  double repeats = 0;
  for (const double count : distinct.counts()) {
    repeats += count > 1 ? count / draws * std::log(count) : 0;
  }
  return std::log(draws) - repeats;
}

double bounded(double information, const DistinctPoints& x, const DistinctPoints& y) {
  return std::max(std::min({information, observed_entropy(x), observed_entropy(y)}), 0.0);
}

}  // namespace

double ksg_information(Points x, Points y, std::size_t k) {
  check(x.dimensions == 0 ? 0 : x.size(), x, k);
  check(x.size(), y, k);
  const std::size_t draws = x.size();
  if (draws < 2) {
    return 0;
  }
  const std::vector<double> scaled_x = standardised(x);
  const std::vector<double> scaled_y = standardised(y);
  x.coordinates = scaled_x;
  y.coordinates = scaled_y;
  const std::vector<double> pairs = side_by_side(x, y);
  const Points joint{pairs, x.dimensions + y.dimensions};

  const std::vector<Ball> balls = make_point_index(joint)->balls(std::min(k, draws - 1) + 1);
  double sum = 0;
  for (const Ball& ball : balls) {
    sum += digamma(ball.inside);
  }
  for (const Points margin : {x, y}) {
    for (const std::uint32_t count : make_point_index(margin)->counts(balls)) {
      sum -= digamma(count);
    }
  }
  return bounded(digamma(draws) + sum / static_cast<double>(draws), DistinctPoints(x),
                 DistinctPoints(y));
}

double ross_information(std::span<const std::uint32_t> labels, Points y, std::size_t k) {
  check(labels.size(), y, k);
  const std::vector<double> scaled = standardised(y);
  y.coordinates = scaled;
  const std::vector<double> numbers(labels.begin(), labels.end());
  const DistinctPoints distinct({numbers});
  std::vector<Indices> groups = group_by(distinct.codes(), first_indices(labels.size()));
  std::erase_if(groups, [](const Indices& group) { return group.size() == 1; });
  if (groups.empty()) {
    return 0;
  }
  Indices kept;
  for (const Indices& group : groups) {
    kept.insert(kept.end(), group.begin(), group.end());
  }

  std::vector<Ball> balls;
  balls.reserve(kept.size());
  double sum = 0;
  for (const Indices& group : groups) {
    const auto alike = make_point_index({coordinates_of(y, group), y.dimensions});
    for (const Ball& ball : alike->balls(std::min(k, group.size() - 1) + 1)) {
      sum += digamma(ball.inside);
      balls.push_back(ball);
    }
    sum -= static_cast<double>(group.size()) * digamma(group.size());
  }
  const auto everyone = make_point_index({coordinates_of(y, kept), y.dimensions});
  for (const std::uint32_t count : everyone->counts(balls)) {
    sum -= digamma(count);
  }
  return bounded(digamma(kept.size()) + sum / static_cast<double>(kept.size()), distinct,
                 DistinctPoints(y));
}

}  // namespace sonde
