#pragma once

#include <cstddef>
#include <span>

namespace sonde {

/// Sorts on vector instructions, about ten times as fast as std::sort. No number may be NaN.
void sort_numbers(std::span<float> numbers);
void sort_numbers(std::span<double> numbers);

/// How many of the first indices below `count` pass `test`, which no later index does.
/// Unlike std::partition_point it has no branch to mispredict.
template <class Test>
[[nodiscard]] std::size_t count_leading(std::size_t count, Test test) {
  std::size_t first = 0;
  for (; count > 1; count -= count / 2) {
    first += static_cast<std::size_t>(test(first + count / 2 - 1)) * (count / 2);
  }
  return first + (count == 1 && test(first) ? 1 : 0);
}

/// The distance from `from` to the `rank`th nearest of some sorted numbers, counting from 1.
template <class Number>
[[nodiscard]] Number distance_in_sorted(std::span<const Number> sorted, Number from,
                                        std::size_t rank) {
  const std::size_t first = count_leading(sorted.size() - rank, [&](std::size_t at) {
    return from - sorted[at] > sorted[at + rank] - from;
  });
  const Number below = from - sorted[first];
  const Number above = sorted[first + rank - 1] - from;
  return below > above ? below : above;
}

}  // namespace sonde
