#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>

namespace sonde {

enum class Operator : std::uint8_t {
  // Sources.
  constant,
  visited,
  attribute,
  call,
  // Arithmetic.
  negate,
  abs,
  sqrt,
  exp,
  log,
  floor,
  add,
  subtract,
  multiply,
  divide,
  power,
  lesser,
  greater,
  // Comparisons.
  less,
  less_equal,
  equal,
  // On flags.
  to_number,
  logical_not,
  logical_and,
  logical_or,
  choose,
  // From a value at each site to one value.
  at,
  count,
  any,
  sum,
  mean,
  min,
  max,
  argmin,
  argmax,
  quantile,
};

[[nodiscard]] constexpr bool is_arithmetic(Operator op) {
  return op >= Operator::negate && op <= Operator::greater;
}
[[nodiscard]] constexpr bool is_comparison(Operator op) {
  return op >= Operator::less && op <= Operator::equal;
}
[[nodiscard]] constexpr bool is_reduction(Operator op) { return op >= Operator::at; }

/// Answers are floats, so every result stops at the largest float.
template <class T>
[[nodiscard]] T saturated(T value) {
  constexpr T largest = std::numeric_limits<float>::max();
  return std::min(std::max(value, -largest), largest);
}

/// Calls `use` with an arithmetic operator as a function of two floats or doubles. Those that take
/// one number ignore the second. What has no real result gives 0.
template <class Use>
auto with_arithmetic(Operator op, Use use) {
  switch (op) {
    case Operator::negate:
      return use([]<class T>(T a, T) { return -a; });
    case Operator::abs:
      return use([]<class T>(T a, T) { return std::abs(a); });
    case Operator::sqrt:
      return use([]<class T>(T a, T) { return std::sqrt(std::max(a, T{0})); });
    case Operator::exp:
      return use([]<class T>(T a, T) { return saturated(std::exp(a)); });
    case Operator::log:
      return use([]<class T>(T a, T) { return a > 0 ? std::log(a) : 0; });
    case Operator::floor:
      return use([]<class T>(T a, T) { return std::floor(a); });
    case Operator::add:
      return use([]<class T>(T a, T b) { return saturated(a + b); });
    case Operator::subtract:
      return use([]<class T>(T a, T b) { return saturated(a - b); });
    case Operator::multiply:
      return use([]<class T>(T a, T b) { return saturated(a * b); });
    case Operator::divide:
      return use([]<class T>(T a, T b) { return b == 0 ? 0 : saturated(a / b); });
    case Operator::power:
      return use([]<class T>(T a, T b) {
        const T power = std::pow(a, b);
        return std::isnan(power) || (a == 0 && b < 0) ? 0 : saturated(power);
      });
    case Operator::lesser:
      return use([]<class T>(T a, T b) { return std::min(a, b); });
    default:
      return use([]<class T>(T a, T b) { return std::max(a, b); });
  }
}

template <class Use>
auto with_comparison(Operator op, Use use) {
  return op == Operator::less         ? use(std::less{})
         : op == Operator::less_equal ? use(std::less_equal{})
                                      : use(std::equal_to{});
}

/// Any operator but a source or a reduction, on single values. Flags are 0 and 1.
template <class T>
[[nodiscard]] T apply_operator(Operator op, T a, T b, T c) {
  const auto use = [&](auto function) { return static_cast<T>(function(a, b)); };
  switch (op) {
    case Operator::to_number:
      return a;
    case Operator::logical_not:
      return 1 - a;
    case Operator::logical_and:
      return std::min(a, b);
    case Operator::logical_or:
      return std::max(a, b);
    case Operator::choose:
      return a != 0 ? b : c;
    default:
      return is_comparison(op) ? with_comparison(op, use) : with_arithmetic(op, use);
  }
}

}  // namespace sonde
