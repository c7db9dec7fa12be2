#include "sonde/sim/estimators/point_index.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "sonde/sim/estimators/distinct_points.h"
#include "sonde/sim/estimators/sorted.h"
#include "sonde/sim/estimators/tree_index.h"

namespace sonde {
namespace {

/// Where the numbers that are nearer than each radius to its centre begin and end. Differences are
/// compared, since `centre + radius` may round past the number that set the radius.
template <std::size_t Lanes>
auto ends_of_balls(std::span<const double> sorted, const std::array<double, Lanes>& centres,
                   const std::array<double, Lanes>& radii) {
  const auto below = [&](std::size_t lane, std::size_t at) {
    return centres[lane] - sorted[at] >= radii[lane];
  };
  const auto reached = [&](std::size_t lane, std::size_t at) {
    return sorted[at] - centres[lane] < radii[lane];
  };
  return std::pair(count_leading_each<Lanes>(sorted.size(), below),
                   count_leading_each<Lanes>(sorted.size(), reached));
}

/// It takes its own points in sorted order, so that each search is short and stays in the cache.
class LineIndex final : public PointIndex {
 public:
  explicit LineIndex(Points points)
      : order_(sorted_order(points)), sorted_(coordinates_of(points, order_)) {}

  [[nodiscard]] double distance(std::span<const double> from, std::size_t rank) const override {
    return distance_in_sorted<double>(sorted_, from[0], rank);
  }

  [[nodiscard]] std::vector<Ball> balls(std::size_t rank) const override {
    std::vector<Ball> balls(sorted_.size());
    for (std::size_t at = 0; at < sorted_.size(); ++at) {
      const double centre = sorted_[at];
      const std::size_t first = at - std::min(at, rank - 1);
      const auto around =
          std::span(sorted_).first(std::min(at + rank, sorted_.size())).subspan(first);
      const double radius = distance_in_sorted(around, centre, rank);
      const auto [begins, ends] =
          ends_of_balls<1>(radius > 0 ? around : sorted_, {centre}, {std::max(radius, touching)});
      balls[order_[at]] = {radius, ends[0] - begins[0]};
    }
    return balls;
  }

  [[nodiscard]] Indices counts(std::span<const Ball> balls) const override {
    constexpr std::size_t lanes = 64;
    Indices counts(sorted_.size());
    for (std::size_t first = 0; first < sorted_.size(); first += lanes) {
      const auto place = [&](std::size_t lane) {
        return std::min(first + lane, order_.size() - 1);
      };
      std::array<double, lanes> centres{};
      std::array<double, lanes> radii{};
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        centres[lane] = sorted_[place(lane)];
        radii[lane] = std::max(balls[order_[place(lane)]].radius, touching);
      }
      const double widest = std::ranges::max(radii);
      const auto [from, to] =
          ends_of_balls<2>(sorted_, {centres.front(), centres.back()}, {widest, widest});
      const auto [begins, ends] =
          ends_of_balls(std::span(sorted_).first(to[1]).subspan(from[0]), centres, radii);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        counts[order_[place(lane)]] = static_cast<std::uint32_t>(ends[lane] - begins[lane]);
      }
    }
    return counts;
  }

 private:
  Indices order_;
  std::vector<double> sorted_;
};

}  // namespace

std::unique_ptr<PointIndex> make_point_index(Points points) {
  return points.dimensions == 1 ? std::make_unique<LineIndex>(points) : make_tree_index(points);
}

}  // namespace sonde
