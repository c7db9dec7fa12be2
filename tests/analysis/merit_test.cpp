#include "sonde/analysis/merit.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "sonde/analysis/looks.h"
#include "sonde/core/random.h"

namespace sonde {
namespace {

using Draw = std::function<double(RandomStream&)>;
constexpr ScoreRange chance{0, 1};

// With this many repeats, 93% is three standard errors below 95%.
constexpr int repeats = 1100;

Draw coin(double rate) {
  return [rate](RandomStream& random) { return random.uniform() < rate ? 1.0 : 0.0; };
}
double normal(RandomStream& random) { return random.normal(); }
double uniform(RandomStream& random) { return random.uniform(); }
double exponential(RandomStream& random) { return -std::log1p(-random.uniform()); }
double die(RandomStream& random) { return std::ceil(6 * random.uniform()); }

std::vector<double> sample(const Draw& draw, std::size_t count, RandomStream& random) {
  std::vector<double> values(count);
  std::ranges::generate(values, [&] { return draw(random); });
  return values;
}

bool covers(const Estimate& estimate, double truth) {
  return estimate.low <= truth + 1e-12 && truth - 1e-12 <= estimate.high;
}

struct Law {
  std::string name;
  Draw draw;
  Averaging averaging;
  double mean = 0;  ///< Of the best share, in closed form.
};

std::vector<Law> best_share_laws() {
  return {{"normal, best half", normal, {.best_share = 0.5}, 0.797885},
          {"normal, best 90%", normal, {.best_share = 0.9}, 0.194998},
          {"uniform, best 10%", uniform, {chance, 0.1}, 0.95},
          {"exponential, best half", exponential, {{.least = 0}, 0.5}, 1 + std::log(2.0)},
          {"die, best half", die, {{1, 6}, 0.5}, 5},
          {"rare coin", coin(0.003), {chance, 0.9}, 0.003 / 0.9},
          {"coin just under the share", coin(0.88), {chance, 0.9}, 0.88 / 0.9},
          {"coin over the share", coin(0.6), {chance, 0.5}, 1}};
}

TEST(BestShare, IsTheMeanOfTheSortedValuesBestPart) {
  RandomStream random(Key{1});
  for (int round = 0; round < 200; ++round) {
    std::vector<double> values = sample(round % 2 == 0 ? die : normal, 1 + round % 23, random);
    const double share = round % 5 == 0 ? 0.5 : 1 - random.uniform();
    const double found = best_share_mean(values, {.best_share = share}).mean;
    std::ranges::sort(values, std::greater{});
    const double wanted = share * static_cast<double>(values.size());
    double sum = 0;
    for (std::size_t rank = 0; rank < values.size(); ++rank) {
      sum += values[rank] * std::clamp(wanted - static_cast<double>(rank), 0.0, 1.0);
    }
    EXPECT_NEAR(found, sum / wanted, 1e-9);
  }
}

class Trials : public ::testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(FewAndMany, Trials, ::testing::Values(30, 1000));

TEST_P(Trials, IntervalsCoverTheBestSharesMean) {
  RandomStream random(Key{2});
  for (const Law& law : best_share_laws()) {
    int covered = 0;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      const std::vector<double> values = sample(law.draw, GetParam(), random);
      covered += covers(best_share_mean(values, law.averaging), law.mean) ? 1 : 0;
    }
    EXPECT_GE(covered, 0.93 * repeats) << law.name;
  }
}

// The second planner has the first one's value in half of the trials, and else a fresh one.
TEST_P(Trials, IntervalsCoverADifferenceOfBestShares) {
  RandomStream random(Key{3});
  for (const Law& law : best_share_laws()) {
    int covered = 0;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      const std::vector<double> a = sample(law.draw, GetParam(), random);
      std::vector<double> b = sample(law.draw, GetParam() / 2, random);
      b.insert(b.end(), a.begin() + std::ssize(b), a.end());
      covered += covers(paired_difference(a, b, law.averaging).estimate, 0) ? 1 : 0;
    }
    EXPECT_GE(covered, 0.93 * repeats) << law.name;
  }
}

TEST_P(Trials, CorrectedIntervalsHoldTogether) {
  RandomStream random(Key{4});
  const std::vector<Law> laws{{"normal", normal, {}},
                              {"exponential", exponential, {{.least = 0}}},
                              {"rare", coin(0.01), {chance}},
                              {"even", coin(0.5), {chance}}};
  for (Law law : laws) {
    law.averaging.error_rate = usual_error_rate / 6;
    int covered = 0;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      std::vector<std::vector<double>> planners;
      bool all = true;
      while (planners.size() < 4) {
        const std::vector<double> next = sample(law.draw, GetParam(), random);
        for (const std::vector<double>& earlier : planners) {
          all = all && covers(paired_difference(earlier, next, law.averaging).estimate, 0);
        }
        planners.push_back(next);
      }
      covered += all ? 1 : 0;
    }
    EXPECT_GE(covered, 0.93 * repeats) << law.name;
  }
}

// The planners mostly tie. The first often gains a little, and as often loses more.
TEST_P(Trials, IntervalsCoverRareDifferencesOfScoresWithNoBound) {
  RandomStream random(Key{7});
  for (const double rate : {0.001, 0.02, 0.05, 0.2}) {
    int covered = 0;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      const std::vector<double> b = sample(die, GetParam(), random);
      std::vector<double> a = b;
      for (double& score : a) {
        const double draw = random.uniform();
        score += draw < rate ? 1 : draw < 2 * rate ? -3 : 0;
      }
      covered += covers(paired_difference(a, b, {}).estimate, -2 * rate) ? 1 : 0;
    }
    EXPECT_GE(covered, 0.93 * repeats) << rate;
  }
}

TEST(PairedDifference, HasAPValueThatAgreesWithItsInterval) {
  RandomStream random(Key{5});
  int shown = 0;
  for (int round = 0; round < 4000; ++round) {
    const std::size_t count = 5 + round % 60;
    const double gap = 0.5 * random.uniform();
    const Draw raised = [&](RandomStream& stream) { return 2 * gap + stream.normal(); };
    const bool binary = round % 2 == 0;
    const std::vector<double> a = sample(binary ? coin(0.2 + gap) : raised, count, random);
    const std::vector<double> b = sample(binary ? coin(0.2) : normal, count, random);
    const Averaging averaging{.range = binary ? chance : ScoreRange{},
                              .best_share = round % 3 == 0 ? 0.7 : 1,
                              .error_rate = std::pow(0.1, 1 + 2 * random.uniform())};
    const PairedDifference found = paired_difference(a, b, averaging);
    const bool excluded = found.estimate.low > 0 || found.estimate.high < 0;
    ASSERT_EQ(found.p_value < averaging.error_rate, excluded) << round;
    ASSERT_NEAR(paired_difference(b, a, averaging).p_value, found.p_value, 1e-9);
    shown += excluded ? 1 : 0;
  }
  EXPECT_GT(shown, 400);
}

TEST(PairedDifference, OfScoresThatNeverVaryGetsTheSignTest) {
  const std::vector<double> ones(10, 1);
  EXPECT_EQ(paired_difference(std::vector<double>(10, 2), ones, {}).p_value, 1.0 / 512);
  const PairedDifference rounded = paired_difference(std::vector<double>(10, 1 + 1e-14), ones, {});
  EXPECT_EQ(rounded.p_value, 1);
  EXPECT_EQ(rounded.wins, 0U);
}

TEST(Looks, SpendNoMoreThanTheUsualErrorRate) {
  double spent = 0;
  for (std::uint64_t trials = next_look(0); trials < (1ULL << 50); trials = next_look(trials + 1)) {
    spent += error_rate_at(trials, {.precision = 0.1});
  }
  EXPECT_LT(spent, usual_error_rate);
  EXPECT_EQ(error_rate_at(45, {}), usual_error_rate);
}

// The second rule is the worst that a user could follow: to stop as soon as an interval is wrong.
TEST(Looks, KeepIntervalsValidWhereverARunStops) {
  RandomStream random(Key{6});
  const std::vector<Law> laws{{"normal", normal, {}, 0},
                              {"exponential", exponential, {{.least = 0}}, 1},
                              {"rare", coin(0.005), {chance}, 0.005},
                              {"common", coin(0.3), {chance}, 0.3}};
  for (const Law& law : laws) {
    const double precision = std::isinf(law.averaging.range.most) ? 0.2 : law.mean / 5 + 0.01;
    int covered_at_stop = 0;
    int covered_always = 0;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      RunningMean mean;
      Estimate found;
      bool always = true;
      while (!(found.margin() <= precision)) {
        const std::uint64_t look = next_look(found.count + 1);
        for (std::uint64_t trial = found.count; trial < look; ++trial) {
          mean.add(law.draw(random));
        }
        found = mean.estimate(law.averaging.range, error_rate_at(look, {.precision = precision}));
        always = always && covers(found, law.mean);
      }
      covered_at_stop += covers(found, law.mean) ? 1 : 0;
      covered_always += always ? 1 : 0;
    }
    EXPECT_GE(covered_at_stop, 0.93 * repeats) << law.name;
    EXPECT_GE(covered_always, 0.93 * repeats) << law.name;
  }
}

}  // namespace
}  // namespace sonde
