#include "sonde/sim/estimators/digamma.h"

#include <array>
#include <cmath>
#include <numbers>

namespace sonde {

double digamma(std::size_t count) {
  static constexpr auto table = [] {
    std::array<double, 2048> values{-std::numbers::egamma};
    for (std::size_t i = 1; i < values.size(); ++i) {
      values[i] = values[i - 1] + 1 / static_cast<double>(i);
    }
    return values;
  }();
  if (count <= table.size()) {
    return table[count - 1];
  }
  const auto x = static_cast<double>(count);
  return std::log(x) - 1 / (2 * x) - 1 / (12 * x * x);
}

}  // namespace sonde
