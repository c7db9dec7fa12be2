#include "sonde/sim/estimators/likeliest_set.h"

#include <algorithm>
#include <cmath>

#include "sonde/sim/estimators/sorted.h"

namespace sonde {
namespace {

/// The length of the set that has `k` of the numbers within `radius`. Each run of `k` numbers adds
/// the interval from its last less the radius to its first plus the radius.
double length_within(std::span<const float> sorted, std::size_t k, double radius) {
  const auto interval = [&](std::size_t first) {
    return std::max(2 * radius - (sorted[first + k - 1] - sorted[first]), 0.0);
  };
  double length = interval(0);
  for (std::size_t first = 1; first + k <= sorted.size(); ++first) {
    length += std::min(interval(first), double{sorted[first] - sorted[first - 1]});
  }
  return length;
}

/// How many of `tested` lie in the set of this length where `sorted` is densest.
std::ptrdiff_t count_inside(std::span<const float> tested, std::span<const float> sorted,
                            double length) {
  const auto k = static_cast<std::size_t>(std::ceil(std::pow(sorted.size(), 2.0 / 3)));
  double low = 0;
  double high = (length + sorted[k - 1] - sorted[0]) / 2;
  for (int halving = 0; halving < 24; ++halving) {
    const double middle = (low + high) / 2;
    (length_within(sorted, k, middle) <= length ? low : high) = middle;
  }
  return std::ranges::count_if(
      tested, [&](float draw) { return distance_in_sorted(sorted, draw, k) <= low; });
}

}  // namespace

double chance_of_likeliest_set(std::span<const float> draws, double length, Arena& arena) {
  if (draws.size() < 2) {
    return 0;
  }
  const std::size_t folds = std::min<std::size_t>(4, draws.size());
  std::ptrdiff_t inside = 0;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    const Arena::Scope scope(arena);
    const std::size_t first = draws.size() * fold / folds;
    const std::size_t last = draws.size() * (fold + 1) / folds;
    const std::span<float> others = arena.take<float>(draws.size() - (last - first));
    std::ranges::copy(draws.subspan(last),
                      std::ranges::copy(draws.first(first), others.begin()).out);
    sort_numbers(others);
    inside += count_inside(draws.subspan(first, last - first), others, length);
  }
  return static_cast<double>(inside) / static_cast<double>(draws.size());
}

}  // namespace sonde
