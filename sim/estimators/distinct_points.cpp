#include "sonde/sim/estimators/distinct_points.h"

#include <algorithm>
#include <bit>

#include "sonde/sim/estimators/sorted.h"

namespace sonde {
namespace {

/// Bits that sort as the number does.
std::uint64_t ordered_bits(double number) {
  const auto bits = std::bit_cast<std::uint64_t>(number + 0.0);  // -0 becomes 0.
  return bits ^ (-(bits >> 63) | std::uint64_t{1} << 63);
}

}  // namespace

std::vector<double> coordinates_of(Points points, std::span<const std::uint32_t> some) {
  std::vector<double> coordinates(some.size() * points.dimensions);
  for (std::size_t axis = 0; axis < points.dimensions; ++axis) {
    for (std::size_t at = 0; at < some.size(); ++at) {
      coordinates[at * points.dimensions + axis] = points[some[at]][axis];
    }
  }
  return coordinates;
}

// A key is one word, which sorts fastest: the leading bits of the first coordinate, and the index.
Indices sorted_order(Points points) {
  const std::uint64_t index_bits = std::bit_ceil(points.size()) - 1;
  std::vector<std::uint64_t> keys(points.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = (ordered_bits(points[i][0]) & ~index_bits) | i;
  }
  sort_numbers(keys);
  Indices order(keys.size());
  std::ranges::transform(keys, order.begin(), [&](std::uint64_t key) { return key & index_bits; });
  const auto before = [&](std::uint32_t a, std::uint32_t b) {
    return std::ranges::lexicographical_compare(points[a], points[b]);
  };
  for (std::size_t first = 0, end = 1; end <= keys.size(); ++end) {
    if (end == keys.size() || (keys[first] ^ keys[end]) > index_bits) {
      if (const auto tied = std::span(order).subspan(first, end - first);
          !std::ranges::is_sorted(tied, before)) {
        std::ranges::sort(tied, before);
      }
      first = end;
    }
  }
  return order;
}

DistinctPoints::DistinctPoints(Points all) : dimensions_(all.dimensions), codes_(all.size()) {
  const Indices order = sorted_order(all);
  coordinates_ = coordinates_of(all, order);
  const Points sorted = points();
  counts_.resize(order.size());
  std::uint32_t found = 0;
  for (std::size_t at = 0; at < order.size(); ++at) {
    if (found == 0 || !std::ranges::equal(sorted[at], sorted[found - 1])) {
      if (found < at) {
        std::ranges::copy(sorted[at], &coordinates_[found * dimensions_]);
      }
      ++found;
    }
    codes_[order[at]] = found - 1;
    ++counts_[found - 1];
  }
  coordinates_.resize(found * dimensions_);
  counts_.resize(found);
}

void DistinctPoints::reorder(std::span<const std::uint32_t> order) {
  coordinates_ = coordinates_of(points(), order);
  const Indices counts = counts_;
  Indices places(order.size());
  for (std::uint32_t at = 0; at < order.size(); ++at) {
    counts_[at] = counts[order[at]];
    places[order[at]] = at;
  }
  std::ranges::transform(codes_, codes_.begin(), [&](std::uint32_t code) { return places[code]; });
}

}  // namespace sonde
