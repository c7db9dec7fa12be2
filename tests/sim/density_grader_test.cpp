#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <vector>

#include "sonde/sim/query/sample_grader.h"
#include "support/draws.h"

namespace sonde {
namespace {

using enum Objective::Kind;
using std::numbers::pi;

const double unit_entropy = std::log(2 * pi * std::numbers::e) / 2;
const double unit_density = 1 / (2 * std::sqrt(pi));

double surprise(double chance) { return -chance * std::log(chance); }

class DensityGraderTest : public testing::Test {
 protected:
  using Draw = std::function<double()>;

  AnswerSample sample(const std::vector<std::vector<float>>& parts) {
    std::vector<Column> columns;
    columns.reserve(parts.size());
    for (const std::vector<float>& part : parts) {
      columns.emplace_back(Reals(arena.copy<float>(part)));
    }
    return {arena.copy<Column>(columns), parts.front().size()};
  }
  AnswerSample sample(std::size_t worlds, const Draw& draw) {
    return sample({draws_of(worlds, draw)});
  }

  std::unique_ptr<SampleGrader> grader(const Objective& objective, const AnswerSample& before) {
    return make_sample_grader({.objective = objective, .spread = Spread::continuous}, before,
                              arena);
  }

  Draw normal(double mean = 0, double sd = 1) {
    return [=, this] { return mean + sd * random.normal(); };
  }

  /// 0 with some chance, and otherwise what `draw` gives.
  Draw zero_or(double chance, const Draw& draw) {
    return [=, this] { return random.uniform() < chance ? 0 : draw(); };
  }

  /// Unit normal parts, each correlated with the first, times `sd`.
  AnswerSample correlated(std::size_t worlds, std::size_t count, double correlation, double sd) {
    std::vector<std::vector<float>> parts{draws_of(worlds, normal(0, sd))};
    while (parts.size() < count) {
      parts.push_back(draws_of(worlds, [&, world = 0]() mutable {
        return correlation * parts[0][world++] +
               sd * std::sqrt(1 - correlation * correlation) * random.normal();
      }));
    }
    return sample(parts);
  }

  static constexpr std::size_t many = 1 << 18;

  Arena arena;
  RandomStream random{Key{1}};
};

TEST_F(DensityGraderTest, GainIsNearlyUnbiasedOnSmallSamplesOfAnyShape) {
  const auto scores = grader({.kind = information}, sample(many, normal()));
  const std::vector<std::pair<Draw, double>> laws{
      {normal(), unit_entropy},
      {normal(2, 0.002), unit_entropy + std::log(0.002)},
      {normal(300, 0.01), unit_entropy + std::log(0.01)},  // Rounding makes ties.
      {[&] { return random.uniform(); }, 0},
      {[&] { return -std::log1p(-random.uniform()); }, 1},
      {[&] { return std::exp(random.normal()); }, unit_entropy},
  };
  for (const auto& law : laws) {
    EXPECT_MEAN(3000, scores->gain(sample(128, law.first), arena), unit_entropy - law.second, 0.01);
  }
}

TEST_F(DensityGraderTest, GradeIsTheDivergenceOfNormals) {
  for (const double sd : {1.0, 0.3, 0.002}) {
    const double mean = 1 - sd;
    EXPECT_MEAN(100,
                grader({.kind = information}, sample(4096, normal()))
                    ->grade(sample(256, normal(mean, sd)), arena),
                (sd * sd + mean * mean - 1) / 2 - std::log(sd), 0.01);
  }
}

TEST_F(DensityGraderTest, AnExactReadingGivesTheLogarithmOfAThousand) {
  const auto scores = grader({.kind = information}, sample(many, normal(0, 5)));
  for (const double sd : {0.0, 1e-6, 1e-4, 1e-3}) {
    EXPECT_NEAR(scores->gain(sample(128, normal(5, sd)), arena), std::log(1000), 0.01);
    EXPECT_NEAR(scores->grade(sample(128, normal(5, sd)), arena), std::log(1000), 0.25);
  }
}

TEST_F(DensityGraderTest, AConstantAnswerGivesNoInformation) {
  for (const double constant : {0.0, 7.0}) {
    const auto scores = grader({.kind = information}, sample(100, normal(constant, 0)));
    EXPECT_EQ(scores->gain(sample(64, normal(constant, 0)), arena), 0);
    EXPECT_EQ(scores->grade(sample(64, normal(constant, 0)), arena), 0);
  }
}

TEST_F(DensityGraderTest, AnAtomCountsByItsChance) {
  const AnswerSample before = sample(many, zero_or(0.5, normal()));
  const Draw after = zero_or(0.2, normal(0, 0.5));
  const double choice = 0.2 * std::log(0.2 / 0.5) + 0.8 * std::log(0.8 / 0.5);
  const auto scores = grader({.kind = information}, before);
  EXPECT_MEAN(300, scores->grade(sample(256, after), arena),
              choice + 0.8 * (std::log(2) + (0.25 - 1) / 2), 0.015);
  EXPECT_NEAR(scores->grade(sample(64, normal(0, 0)), arena), std::log(2), 0.01);

  const auto densities = grader({.kind = probability}, before);
  EXPECT_MEAN(300, densities->grade(sample(256, after), arena),
              unit_density * (0.2 * 0.2 / std::sqrt(0.5) + 0.8 * 0.8 / 0.5), 0.005);
}

// The answer is max(x, 0), and the reading is the sign of x.
TEST_F(DensityGraderTest, GainsAverageToTheMutualInformation) {
  const auto scores =
      grader({.kind = information}, sample(many, [&] { return std::max(random.normal(), 0.0); }));
  const Draw positive = [&] { return std::abs(random.normal()); };
  EXPECT_MEAN(300,
              (scores->gain(sample(128, positive), arena) +
               scores->gain(sample(128, normal(0, 0)), arena)) /
                  2,
              std::log(2), 0.01);
}

TEST_F(DensityGraderTest, ANewAtomIsFoundThroughRounding) {
  const auto scores = grader({.kind = information}, sample(many, normal()));
  const Draw after = [&] { return 1 + (random.uniform() < 0.5 ? 1e-6 : 1) * random.uniform(); };
  EXPECT_MEAN(300, scores->gain(sample(128, after), arena),
              (std::log(1000) + unit_entropy) / 2 - std::log(2), 0.02);
}

TEST_F(DensityGraderTest, ScoresCorrelatedParts) {
  for (const std::size_t parts : {2, 3}) {
    const auto count = static_cast<double>(parts);
    const double fall = -count * std::log(0.1) - (count - 1) * std::log(1 - 0.99 * 0.99) / 2;
    const AnswerSample before = correlated(1 << 15, parts, 0, 1);
    const auto scores = grader({.kind = information}, before);
    EXPECT_MEAN(100, scores->gain(correlated(256, parts, 0.99, 0.1), arena), fall, 0.1);
    EXPECT_MEAN(100, scores->grade(correlated(256, parts, 0, 0.5), arena),
                count * (std::log(2) + (0.25 - 1) / 2), 0.1);
    const double density = std::pow(unit_density, count) * std::exp(fall);
    const auto densities = grader({.kind = probability}, before);
    EXPECT_MEAN(100, densities->grade(correlated(256, parts, 0.99, 0.1), arena), density,
                0.1 * density);
  }
}

TEST_F(DensityGraderTest, ARepeatedPartAddsNothing) {
  const auto scores = grader({.kind = information}, correlated(1 << 15, 2, 1, 1));
  EXPECT_MEAN(100, scores->gain(correlated(256, 2, 1, 0.5), arena), std::log(2), 0.03);
}

TEST_F(DensityGraderTest, ScoresAFlagBesideANumber) {
  const auto flagged = [&](std::size_t worlds, double chance, double sd) {
    const std::span<Word> flags = arena.take<Word>(words_for(worlds));
    pack_bits(worlds, flags, [&](std::size_t) { return random.uniform() < chance; });
    const std::vector<Column> parts{Bits(flags), sample(worlds, normal(0, sd)).answers[0]};
    return AnswerSample{arena.copy<Column>(parts), worlds};
  };
  const auto scores = grader({.kind = information}, flagged(many, 0.5, 1));
  const double fall = std::log(2) - surprise(0.2) - surprise(0.8) + std::log(4);
  EXPECT_MEAN(300, scores->gain(flagged(256, 0.2, 0.25), arena), fall, 0.015);
  EXPECT_MEAN(300, scores->grade(flagged(256, 0.2, 0.25), arena), fall + (0.0625 - 1) / 2, 0.015);
}

TEST_F(DensityGraderTest, ProbabilityIsTheMeanDensity) {
  const auto scores = grader({.kind = probability}, sample(many, normal(0, 3)));
  EXPECT_MEAN(500, scores->grade(sample(128, normal(1, 0.1)), arena), unit_density / 0.1, 0.03);
  EXPECT_MEAN(500, scores->grade(sample(128, [&] { return random.uniform(); }), arena), 1, 0.02);
  EXPECT_NEAR(scores->grade(sample(128, normal(1, 0)), arena), unit_density / 0.003, 1);
}

TEST_F(DensityGraderTest, TheLikeliestSetIsCloseAndNeverOptimistic) {
  const AnswerSample before = sample(4096, normal(0, 3));
  const Draw two_peaks = [&] { return random.normal() + (random.uniform() < 0.5 ? 0 : 20); };
  const auto within = [](double reach) { return std::erf(reach / std::sqrt(2)); };
  struct Case {
    Draw law;
    double length;
    double chance;
  };
  for (const Case& each : std::vector<Case>{{normal(), 0.1, within(0.05)},
                                            {normal(), 2, within(1)},
                                            {normal(), 12, 1},
                                            {two_peaks, 4, within(1)},
                                            {[&] { return random.uniform(); }, 0.3, 0.3},
                                            {zero_or(0.4, normal(9)), 2, 0.4 + 0.6 * within(1)},
                                            {normal(1, 0), 0.01, 1}}) {
    const auto scores = grader({.kind = probability, .top = each.length}, before);
    const auto [mean, error] =
        mean_of_repeats(300, [&] { return scores->grade(sample(256, each.law), arena); });
    EXPECT_LE(mean, each.chance + 4 * error);
    EXPECT_GE(mean, 0.96 * each.chance - 4 * error);
  }
}

TEST_F(DensityGraderTest, UnitsChangeOnlyDensities) {
  const std::vector<float> before = draws_of(2000, zero_or(0.3, normal()));
  const std::vector<float> after = draws_of(128, zero_or(0.1, normal(1, 0.2)));
  const auto score = [&](Objective objective, float unit) {
    const auto scaled = [&](std::vector<float> numbers) {
      std::ranges::for_each(numbers, [&](float& number) { number = (number + 3) * unit; });
      return sample({numbers});
    };
    return grader(objective, scaled(before))->grade(scaled(after), arena);
  };
  for (const float unit : {1e-9F, 0.3048F, 1e12F}) {
    EXPECT_NEAR(score({.kind = information}, unit), score({.kind = information}, 1), 1e-4);
    EXPECT_NEAR(score({.kind = probability}, unit) * unit, score({.kind = probability}, 1), 1e-4);
    EXPECT_EQ(score({.kind = probability, .top = 0.2 * unit}, unit),
              score({.kind = probability, .top = 0.2}, 1));
  }
}

TEST_F(DensityGraderTest, EverySmallOrTiedSampleHasAFiniteScore) {
  for (int repeat = 0; repeat < 500; ++repeat) {
    const std::size_t count = 1 + random.below(3);
    const auto awkward = [&] {
      const std::size_t worlds = 1 + random.below(20);
      std::vector<std::vector<float>> parts(count);
      for (std::vector<float>& part : parts) {
        const double unit = std::pow(10, 60 * random.uniform() - 30);
        const std::size_t values = 1 + random.below(12);
        part = draws_of(worlds, [&] { return unit * static_cast<double>(random.below(values)); });
      }
      return sample(parts);
    };
    const AnswerSample before = awkward();
    const AnswerSample after = awkward();
    for (const Objective& objective :
         {Objective{.kind = information}, Objective{.kind = probability},
          Objective{.kind = probability, .top = count == 1 ? std::optional(1.0) : std::nullopt}}) {
      const auto scores = grader(objective, before);
      EXPECT_TRUE(std::isfinite(scores->grade(after, arena) + scores->gain(after, arena)));
    }
  }
}

}  // namespace
}  // namespace sonde
