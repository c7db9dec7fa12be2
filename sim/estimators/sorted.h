#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace sonde {

/// Sorts on vector instructions, about ten times as fast as std::sort. No number may be NaN.
void sort_numbers(std::span<float> numbers);
void sort_numbers(std::span<double> numbers);
void sort_numbers(std::span<std::uint64_t> numbers);

/// For each lane, how many of the first indices below `count` pass `test(lane, index)`, which no
/// later index does. The searches go in step, so none waits for its own last answer.
template <std::size_t Lanes, class Test>
[[nodiscard]] std::array<std::size_t, Lanes> count_leading_each(std::size_t count, Test test) {
  std::array<std::size_t, Lanes> firsts{};
  while (count > 0) {
    const std::size_t step = std::max<std::size_t>(count / 2, 1);
    for (std::size_t lane = 0; lane < Lanes; ++lane) {
      firsts[lane] += -static_cast<std::size_t>(test(lane, firsts[lane] + step - 1)) & step;
    }
    count -= step;
  }
  return firsts;
}

/// The same for one `test(index)`. Unlike std::partition_point it has no branch to mispredict.
template <class Test>
[[nodiscard]] std::size_t count_leading(std::size_t count, Test test) {
  return count_leading_each<1>(count, [&](std::size_t, std::size_t at) { return test(at); })[0];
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
