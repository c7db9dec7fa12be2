#pragma once

#include <cstdint>
#include <vector>

#include "sonde/sim/estimators/points.h"

namespace sonde {

/// Points with their repeats merged, in order of first appearance.
class DistinctPoints {
 public:
  explicit DistinctPoints(Points all);

  [[nodiscard]] Points points() const { return {coordinates_, dimensions_}; }

  /// How often each of points() appears.
  [[nodiscard]] std::span<const std::uint32_t> counts() const { return counts_; }

  /// For each of the original points, its index in points().
  [[nodiscard]] std::span<const std::uint32_t> codes() const { return codes_; }

 private:
  std::size_t dimensions_;
  std::vector<double> coordinates_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> codes_;
};

}  // namespace sonde
