#include "sonde/core/random.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>
#include <vector>

#include "sonde/core/resample.h"

namespace sonde {
namespace {

/// The Kolmogorov-Smirnov statistic times the root of the count: above 1.95 once in 1,000.
template <class Cdf>
double misfit(std::vector<float> sample, Cdf cdf) {
  std::ranges::sort(sample);
  const auto count = static_cast<double>(sample.size());
  double largest = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    largest = std::max(largest, std::abs(cdf(sample[i]) - (static_cast<double>(i) + 0.5) / count));
  }
  return largest * std::sqrt(count);
}

double normal_cdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

TEST(RandomStream, GivesTheKnownAnswerOfPhilox) {
  RandomStream random(Key{});
  EXPECT_EQ(random(), 0x16554d9eca36314cULL);
  EXPECT_EQ(random(), 0xdb20fe9d672d0fdcULL);
}

TEST(RandomStream, NumbersFollowTheirDistributions) {
  RandomStream random(Key{.low = 1});
  std::vector<float> sample(100'003);
  random.fill_uniform(sample);
  EXPECT_LT(misfit(sample, [](double x) { return x; }), 1.95);
  EXPECT_GT(std::ranges::min(sample), 0);
  EXPECT_LT(std::ranges::max(sample), 1);
  random.fill_normal(sample);
  EXPECT_LT(misfit(sample, normal_cdf), 1.95);
  std::ranges::generate(sample, [&] { return static_cast<float>(random.normal()); });
  EXPECT_LT(misfit(sample, normal_cdf), 1.95);
}

TEST(Key, EveryPathNamesItsOwnStream) {
  std::set<std::uint64_t> firsts;
  for (std::uint64_t a = 0; a < 30; ++a) {
    firsts.insert(RandomStream(Key{}.child(a))());
    for (std::uint64_t b = 0; b < 30; ++b) {
      firsts.insert(RandomStream(Key{}.child(a).child(b))());
    }
  }
  EXPECT_EQ(firsts.size(), 930);
}

TEST(Resample, DrawsEachIndexWithinOneOfItsShare) {
  RandomStream random(Key{.low = 2});
  for (int repeat = 0; repeat < 200; ++repeat) {
    std::vector<double> weights(1 + random.below(50));
    std::ranges::generate(weights, [&] { return std::pow(random.uniform(), 4); });
    std::vector<double> cumulative(weights.size());
    std::partial_sum(weights.begin(), weights.end(), cumulative.begin());
    const std::size_t count = 1 + random.below(100);
    const std::vector<std::uint32_t> drawn = resample(cumulative, count, random);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      EXPECT_NEAR(std::ranges::count(drawn, i), count * weights[i] / cumulative.back(), 1);
    }
  }
}

TEST(Resample, TheFirstDrawAloneFollowsTheWeights) {
  RandomStream random(Key{.low = 3});
  constexpr int repeats = 10'000;
  int firsts = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    firsts += resample(std::vector{1.0, 4.0}, 7, random).front() == 0 ? 1 : 0;
  }
  EXPECT_NEAR(firsts, repeats / 4.0, 4 * std::sqrt(repeats * 3 / 16.0));
}

}  // namespace
}  // namespace sonde
