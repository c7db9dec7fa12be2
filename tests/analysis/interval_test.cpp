#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "sonde/analysis/estimate.h"
#include "sonde/core/random.h"

namespace sonde {
namespace {

constexpr ScoreRange chance{0, 1};
constexpr ScoreRange difference{-1, 1};

/// `count` values, of which these many are 1 and -1, and the rest 0.
Estimate of_counts(int count, int ones, int minus_ones, ScoreRange range) {
  RunningMean mean;
  for (int value = 0; value < count; ++value) {
    mean.add(value < ones ? 1 : value < ones + minus_ones ? -1 : 0);
  }
  return mean.estimate(range);
}

struct Law {
  std::string name;
  ScoreRange range;
  double mean = 0;
  std::function<double(RandomStream&)> draw;
};

/// One planner's score less another's, which is 1 and -1 with these chances.
Law wins_and_losses(double wins, double losses, ScoreRange range) {
  return {std::to_string(wins) + " less " + std::to_string(losses), range, wins - losses,
          [=](RandomStream& random) {
            const double draw = random.uniform();
            return draw < wins ? 1.0 : draw < wins + losses ? -1.0 : 0.0;
          }};
}

std::vector<Law> laws() {
  std::vector<Law> all{
      {"normal", {}, 0, [](auto& random) { return random.normal(); }},
      {"uniform", chance, 0.5, [](auto& random) { return random.uniform(); }},
      {"mostly tiny", chance, 0.02, [](auto& random) { return std::pow(random.uniform(), 49); }},
      {"skewed difference", difference, 0.1 - 0.01,
       [](auto& random) {
         const double first = std::pow(random.uniform(), 9);
         return first - std::pow(random.uniform(), 99);
       }},
      {"exponential", {.least = 0}, 1, [](auto& random) {
         return -std::log1p(-random.uniform());
       }}};
  for (const double rate : {0.0002, 0.003, 0.006, 0.03, 0.1, 0.5, 0.98}) {
    all.push_back(wins_and_losses(rate, 0, chance));
    all.push_back(wins_and_losses(rate, 0, difference));
    all.push_back(wins_and_losses(rate / 4, rate / 2, difference));
  }
  return all;
}

// With 2,000 repeats, 93% is four standard errors below 95%.
TEST(Interval, CoversTheMeanWithinTheRangeAndIsNeverAPoint) {
  constexpr int repeats = 2000;
  RandomStream random(Key{1});
  for (const Law& law : laws()) {
    for (const int count : {30, 1000}) {
      SCOPED_TRACE(law.name + ", " + std::to_string(count) + " trials");
      int covered = 0;
      for (int repeat = 0; repeat < repeats; ++repeat) {
        RunningMean mean;
        for (int trial = 0; trial < count; ++trial) {
          mean.add(law.draw(random));
        }
        const Estimate found = mean.estimate(law.range);
        ASSERT_TRUE(law.range.least <= found.low && found.low < found.high &&
                    found.high <= law.range.most);
        covered += found.low <= law.mean && law.mean <= found.high ? 1 : 0;
      }
      EXPECT_GE(covered, 0.93 * repeats);
    }
  }
}

TEST(Interval, IsStudentsForNormalScoresWithOrWithoutARange) {
  constexpr int repeats = 1000;
  RandomStream random(Key{2});
  for (const auto& [count, t] : {std::pair{30, 2.0452}, {1000, 1.9623}}) {  // From t tables.
    for (const ScoreRange range : {ScoreRange{}, chance}) {
      double mean_ratio = 0;
      int wider = 0;
      for (int repeat = 0; repeat < repeats; ++repeat) {
        RunningMean mean;
        for (int trial = 0; trial < count; ++trial) {
          mean.add(0.6 + 0.05 * random.normal());
        }
        const Estimate found = mean.estimate(range);
        const double ratio = (found.high - found.low) / (2 * t * found.se);
        mean_ratio += ratio / repeats;
        wider += ratio > 1.1 ? 1 : 0;
      }
      EXPECT_NEAR(mean_ratio, 1, 0.02);
      EXPECT_LE(wider, repeats / 100);
    }
  }
}

TEST(Interval, OfARateIsExact) {
  const double all_alike = std::pow(0.025, 0.1);
  EXPECT_EQ(of_counts(10, 0, 0, chance).low, 0);
  EXPECT_NEAR(of_counts(10, 0, 0, chance).high, 1 - all_alike, 1e-12);
  EXPECT_NEAR(of_counts(10, 10, 0, chance).low, all_alike, 1e-12);
  EXPECT_NEAR(of_counts(10, 0, 0, difference).low, all_alike - 1, 1e-12);
  EXPECT_NEAR(of_counts(10, 9, 0, chance).high, std::pow(0.975, 0.1), 1e-12);
}

TEST(Interval, IsUnknownForEqualScoresThatHaveNoBound) {
  EXPECT_TRUE(std::isnan(of_counts(10, 0, 0, {.least = 0}).high));
}

TEST(Interval, IgnoresAnEndOfTheRangeThatTheScoresPass) {
  const Estimate found = of_counts(10, 0, 9, chance);
  EXPECT_LT(found.low, found.mean);
}

TEST(Interval, HoldsTheMeanOfScoresThatDifferOnlyByRounding) {
  RandomStream random(Key{3});
  for (const double centre : {0.0, 0.3, 1.0}) {
    for (const double noise : {1e-300, 1e-16, 1e-15, 1e-12, 1e-8}) {
      for (const int count : {2, 30, 100'000}) {
        RunningMean mean;
        for (int trial = 0; trial < count; ++trial) {
          mean.add(centre + (trial % 3 == 0 ? noise * random.normal() : 0));
        }
        const Estimate found = mean.estimate(chance);
        EXPECT_LE(found.low, centre + 10 * noise);
        EXPECT_GE(found.high, centre - 10 * noise);
      }
    }
  }
}

}  // namespace
}  // namespace sonde
