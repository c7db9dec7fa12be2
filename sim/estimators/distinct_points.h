#pragma once

#include <cstdint>
#include <vector>

#include "sonde/sim/estimators/groups.h"
#include "sonde/sim/estimators/points.h"

namespace sonde {

/// The coordinates of some of the points.
[[nodiscard]] std::vector<double> coordinates_of(Points points,
                                                 std::span<const std::uint32_t> some);

/// The indices of the points, by their first coordinate, then by the next, and so on.
[[nodiscard]] Indices sorted_order(Points points);

/// Points with their repeats merged, in sorted order.
class DistinctPoints {
 public:
  explicit DistinctPoints(Points all);

  [[nodiscard]] Points points() const { return {coordinates_, dimensions_}; }

  /// How often each of points() appears.
  [[nodiscard]] std::span<const std::uint32_t> counts() const { return counts_; }

  /// For each of the original points, its index in points().
  [[nodiscard]] std::span<const std::uint32_t> codes() const { return codes_; }

  /// Puts first the point that is now at `order[0]`, and so on.
  void reorder(std::span<const std::uint32_t> order);

 private:
  std::size_t dimensions_;
  std::vector<double> coordinates_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> codes_;
};

}  // namespace sonde
