#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <vector>

namespace sonde {

/// The results of `count` calls of `draw`.
template <class Number = float, class Draw>
[[nodiscard]] std::vector<Number> draws_of(std::size_t count, Draw draw) {
  std::vector<Number> numbers(count);
  for (Number& number : numbers) {
    number = static_cast<Number>(draw());
  }
  return numbers;
}

struct MeanOfRepeats {
  double mean = 0;
  double error = 0;  ///< Its standard error.
};

template <class Measure>
[[nodiscard]] MeanOfRepeats mean_of_repeats(int repeats, Measure measure) {
  double sum = 0;
  double squares = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const double value = measure();
    sum += value;
    squares += value * value;
  }
  const double mean = sum / repeats;
  return {mean, std::sqrt(std::abs(squares / repeats - mean * mean) / (repeats - 1))};
}

}  // namespace sonde

/// The mean of `repeats` values of `measure` is within `bias` and four standard errors of
/// `expected`.
#define EXPECT_MEAN(repeats, measure, expected, bias)                       \
  {                                                                         \
    const auto found = mean_of_repeats(repeats, [&] { return (measure); }); \
    EXPECT_NEAR(found.mean, expected, (bias) + 4 * found.error);            \
  }
