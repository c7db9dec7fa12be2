#pragma once

#include <cmath>
#include <ranges>

namespace sonde {

struct SampleMoments {
  double mean = 0;
  double spread = 0;  ///< The standard deviation, dividing by the count.
};

/// Both are NaN if there are no numbers.
template <std::ranges::sized_range Numbers>
[[nodiscard]] SampleMoments moments_of(const Numbers& numbers) {
  const auto count = static_cast<double>(std::ranges::size(numbers));
  double sum = 0;
  for (const double number : numbers) {
    sum += number;
  }
  const double mean = sum / count;
  double squares = 0;
  for (const double number : numbers) {
    squares += (number - mean) * (number - mean);
  }
  return {mean, std::sqrt(squares / count)};
}

}  // namespace sonde
