#include "sonde/models/acygp/likelihood/true_value_window.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "sonde/models/acygp/likelihood/links.h"

namespace sonde {
namespace {

struct Window {
  double from;
  double to;
};

/// Narrows a window to where a log density with one peak is not far below that peak.
template <class Height>
Window narrowed(Window window, const Height& height) {
  constexpr int steps = 12;
  constexpr double depth = 14;
  for (int round = 0; round < 40; ++round) {
    const double step = (window.to - window.from) / steps;
    std::array<double, steps + 1> heights{};
    for (int i = 0; i <= steps; ++i) {
      heights[i] = height(window.from + i * step);
    }
    const double floor = std::ranges::max(heights) - depth;
    int first = 0;
    int last = steps;
    while (heights[first + 1] < floor && heights[first] < floor) {
      ++first;
    }
    while (heights[last - 1] < floor && heights[last] < floor) {
      --last;
    }
    window = {window.from + first * step, window.from + last * step};
    if (2 * (last - first) > steps) {
      break;
    }
  }
  return window;
}

double half_square(double z) { return z * z / 2; }

ValueWindow fraction_window(double whole, double scatter, double reading, double noise,
                            double latent) {
  const auto [from, to] = narrowed({-fraction_edge, fraction_edge}, [&](double z) {
    return -half_square((z - latent) / scatter) -
           half_square((whole * share_at(z) - reading) / noise);
  });
  ValueWindow points{{0, 1}, {whole, 1}};
  for (const auto [z, weight] : interval_rule(from, to)) {
    if (const double value = whole * share_at(z); value > 0 && value < whole) {
      points.push_back({value, weight * std::sqrt(value * (whole - value)) / 2});
    }
  }
  return points;
}

/// The rule is over a root of the value, which tames the gamma density near 0.
ValueWindow positive_window(double scatter, double reading, double noise, double mean) {
  const double shape = 1 / (scatter * scatter);
  const double power = std::max(1.0, 2 / shape);
  const double most = std::max(reading, mean) + 6 * noise;
  const auto [from, to] = narrowed({0, std::pow(most / mean, 1 / power)}, [&](double root) {
    const double ratio = std::pow(root, power);
    return (shape * power - 1) * std::log(root) - shape * ratio -
           half_square((mean * ratio - reading) / noise);
  });
  ValueWindow points;
  for (const auto [root, weight] : interval_rule(from, to)) {
    const double value = std::max(mean * std::pow(root, power), 1e-300);
    points.push_back({value, weight * power * value / root});
  }
  return points;
}

ValueWindow count_window(double scatter, double reading, double noise, double mean) {
  const double shape = 1 / (scatter * scatter);
  const double most = std::max({reading, mean, 0.0}) + 6 * noise + 1;
  const auto [from, to] = narrowed({0, most}, [&](double count) {
    return log_gamma(count + shape) - log_gamma(count + 1) - count * std::log1p(shape / mean) -
           half_square((count - reading) / noise);
  });
  const double first = std::floor(from);
  const double counts = std::ceil(to) - first + 1;
  const double stride = std::ceil(counts / ValueWindow::static_capacity);
  ValueWindow points;
  for (int i = 0; i * stride < counts; ++i) {
    // The first stands for itself, and for half of those between it and the next.
    points.push_back({first + i * stride, i == 0 ? (stride + 1) / 2 : stride});
  }
  return points;
}

}  // namespace

ValueWindow true_value_window(const ValueLaw& law, double reading, double noise, double latent) {
  const double scatter = std::max(law.scatter(), ValueLaw::least_scatter);
  switch (law.type()) {
    case AttributeType::fraction:
      return fraction_window(law.whole(), scatter, reading, noise, latent);
    case AttributeType::positive:
      return positive_window(scatter, reading, noise, rate_at(latent));
    default:
      return count_window(scatter, reading, noise, rate_at(latent));
  }
}

}  // namespace sonde
