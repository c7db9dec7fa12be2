#include "sonde/sim/query/entropy.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace sonde {
namespace {

/// The mean of x log(x), where x counts the marked items among `picked` of `total`.
double hypergeometric_mean(std::size_t total, std::size_t marked, std::size_t picked,
                           ChanceEntropy::Log log) {
  constexpr double negligible = 1e-10;
  const std::size_t least = marked + picked > total ? marked + picked - total : 0;
  const std::size_t most = std::min(marked, picked);
  const std::size_t mode = std::clamp((marked + 1) * (picked + 1) / (total + 2), least, most);
  const auto odds_of_one_more = [&](std::size_t x) {
    return static_cast<double>((marked - x) * (picked - x)) /
           static_cast<double>((x + 1) * (total + x + 1 - marked - picked));
  };

  double mass = 0;
  double sum = 0;
  const auto add = [&](std::size_t x, double chance) {
    mass += chance;
    sum += x == 0 ? 0 : chance * static_cast<double>(x) * log(x);
  };
  add(mode, 1);
  double chance = 1;
  for (std::size_t x = mode; x < most && chance > negligible; ++x) {
    add(x + 1, chance *= odds_of_one_more(x));
  }
  chance = 1;
  for (std::size_t x = mode; x > least && chance > negligible; --x) {
    add(x - 1, chance /= odds_of_one_more(x - 1));
  }
  return sum / mass;
}

}  // namespace

// G(1) = -gamma - ln 2, G(2m + 1) = G(2m), and G(2m + 2) = G(2m) + 2 / (2m + 1).
double grassberger_log(std::size_t count) {
  static constexpr auto table = [] {
    std::array<double, 2048> values{-std::numbers::egamma - std::numbers::ln2};
    for (std::size_t m = 1; m < values.size(); ++m) {
      values[m] = values[m - 1] + 2 / static_cast<double>(2 * m - 1);
    }
    return values;
  }();
  if (count / 2 < table.size()) {
    return table[count / 2];
  }
  const auto even = static_cast<double>(count - count % 2);
  return std::log(even) + 1 / (6 * even * even);
}

ChanceEntropy::ChanceEntropy(std::span<const double> counts, Log log) : log_(log) {
  std::vector<std::size_t> sorted;
  for (const double count : counts) {
    if (count > 0) {
      total_ += sorted.emplace_back(static_cast<std::size_t>(count));
    }
  }
  std::ranges::sort(sorted);
  for (const std::size_t count : sorted) {
    if (frequencies_.empty() || frequencies_.back().count != count) {
      frequencies_.push_back({count, 0});
    }
    ++frequencies_.back().values;
  }
}

double ChanceEntropy::operator()(double picked) const {
  picked = std::clamp(picked, 1.0, static_cast<double>(total_));
  const auto whole = static_cast<std::size_t>(picked);
  const double part = picked - static_cast<double>(whole);
  return part == 0 ? of(whole) : std::lerp(of(whole), of(whole + 1), part);
}

double ChanceEntropy::of(std::size_t picked) const {
  known_.resize(total_ + 1, std::numeric_limits<double>::quiet_NaN());
  double& entropy = known_[picked];
  if (std::isnan(entropy)) {
    double sum = 0;
    for (const auto& [count, values] : frequencies_) {
      sum += static_cast<double>(values) * hypergeometric_mean(total_, count, picked, log_);
    }
    entropy = log_(picked) - sum / static_cast<double>(picked);
  }
  return entropy;
}

}  // namespace sonde
