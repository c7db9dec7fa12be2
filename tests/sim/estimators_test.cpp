#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/sim/estimators/density.h"
#include "sonde/sim/estimators/digamma.h"
#include "sonde/sim/estimators/distinct_points.h"
#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/estimators/mutual_information.h"
#include "support/draws.h"

namespace sonde {
namespace {

using Numbers = std::vector<double>;

Numbers normals(std::size_t count, RandomStream& random) {
  return draws_of<double>(count, [&] { return random.normal(); });
}

/// From `from` to each point, sorted.
Numbers distances(Points points, std::span<const double> from) {
  Numbers found(points.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (std::size_t axis = 0; axis < from.size(); ++axis) {
      found[i] = std::max(found[i], std::abs(points[i][axis] - from[axis]));
    }
  }
  std::ranges::sort(found);
  return found;
}

std::size_t inside(const Numbers& distances, double radius) {
  return std::ranges::count_if(distances, [&](double each) { return each < radius || each == 0; });
}

TEST(Digamma, FollowsItsRecurrence) {
  EXPECT_DOUBLE_EQ(digamma(1), -std::numbers::egamma);
  for (std::size_t count = 1; count < 5000; ++count) {
    ASSERT_NEAR(digamma(count + 1) - digamma(count), 1 / static_cast<double>(count), 1e-12);
  }
}

TEST(PointIndex, AgreesWithBruteForceWithAndWithoutTies) {
  RandomStream random(Key{1});
  for (int repeat = 0; repeat < 60; ++repeat) {
    const std::size_t dimensions = 1 + repeat % 5;
    Numbers coordinates = normals((1 + random.below(300)) * dimensions, random);
    for (double& coordinate : coordinates) {
      coordinate = repeat % 3 == 0   ? coordinate
                   : repeat % 3 == 1 ? std::round(3 * coordinate) / 10
                                     : std::max(coordinate, 0.0);
    }
    const Points points{coordinates, dimensions};
    const auto index = make_point_index(points);
    const std::size_t rank = 1 + random.below(std::min<std::size_t>(points.size(), 12));
    const std::vector<Ball> balls = index->balls(rank);
    std::vector<Ball> others(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      others[i].radius = distances(points, points[i])[i];
    }
    const Indices counts = index->counts(others);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Numbers own = distances(points, points[i]);
      ASSERT_EQ(balls[i].radius, own[rank - 1]);
      ASSERT_EQ(balls[i].inside, inside(own, own[rank - 1]));
      ASSERT_EQ(counts[i], inside(own, own[i]));
      const Numbers elsewhere = normals(dimensions, random);
      ASSERT_EQ(index->distance(elsewhere, rank), distances(points, elsewhere)[rank - 1]);
    }
  }
}

TEST(SortedOrder, TellsApartNumbersThatDifferInTheirLastBits) {
  RandomStream random(Key{8});
  const Numbers coordinates = draws_of<double>(3000, [&] {
    const double near_one = 1 + static_cast<double>(random.below(50)) * 0x1p-52;
    return std::array{near_one, -near_one, 0.0, -0.0, random.normal()}[random.below(5)];
  });
  for (const std::size_t dimensions : {1, 3}) {
    const Points points{coordinates, dimensions};
    const Indices order = sorted_order(points);
    EXPECT_TRUE(std::ranges::is_permutation(order, first_indices(points.size())));
    EXPECT_TRUE(std::ranges::is_sorted(order, [&](std::uint32_t a, std::uint32_t b) {
      return std::ranges::lexicographical_compare(points[a], points[b]);
    }));
  }
}

TEST(NeighbourEntropy, MatchesNormalsInAnyDimension) {
  RandomStream random(Key{2});
  for (const std::size_t dimensions : {1, 2, 4}) {
    const auto count = static_cast<double>(dimensions);
    EXPECT_MEAN(10, entropy_by_neighbours({normals(4000 * dimensions, random), dimensions}),
                count * std::log(2 * std::numbers::pi * std::numbers::e) / 2, 0.012 * count);
  }
}

TEST(NeighbourEntropy, TiesAreResolvedToTheFinestDistance) {
  const Numbers same(10, 3.0);
  EXPECT_DOUBLE_EQ(entropy_by_neighbours({same}, 3, {.distance = 0.5}), digamma(10) - digamma(3));
}

TEST(Ksg, EqualsItsDefinition) {
  RandomStream random(Key{3});
  constexpr std::size_t draws = 200;
  Numbers x = normals(draws, random);
  Numbers y = x;
  std::ranges::for_each(y, [&](double& number) { number += random.normal(); });
  const double found = ksg_information({x}, {y}, 4);
  for (Numbers* numbers : {&x, &y}) {
    const double spread = moments_of(*numbers).spread;
    std::ranges::for_each(*numbers, [&](double& number) { number /= spread; });
  }
  Numbers joint;
  for (std::size_t i = 0; i < draws; ++i) {
    joint.insert(joint.end(), {x[i], y[i]});
  }
  double expected = digamma(draws) + digamma(4);
  for (std::size_t i = 0; i < draws; ++i) {
    const double radius = distances({joint, 2}, Points{joint, 2}[i])[4];
    expected -= (digamma(inside(distances({x}, {&x[i], 1}), radius)) +
                 digamma(inside(distances({y}, {&y[i], 1}), radius))) /
                draws;
  }
  EXPECT_NEAR(found, expected, 1e-12);
}

TEST(Ksg, MatchesCorrelatedNormalsInAnyUnits) {
  RandomStream random(Key{4});
  for (const std::size_t dimensions : {1, 2}) {
    const auto estimate = [&] {
      const Numbers x = normals(3000 * dimensions, random);
      Numbers y = x;
      std::ranges::for_each(y, [&](double& number) { number = 1e6 * (number + random.normal()); });
      return ksg_information({x, dimensions}, {y, dimensions});
    };
    EXPECT_MEAN(10, estimate(), static_cast<double>(dimensions) * std::log(2) / 2, 0.01);
  }
}

// x is one of five numbers, and y is uniform from x to x + 2.
TEST(MutualInformation, MatchesADiscreteCauseOfAContinuousEffect) {
  RandomStream random(Key{5});
  const auto estimate = [&](bool by_label) {
    const Numbers x = draws_of<double>(3000, [&] { return random.below(5); });
    Numbers y = x;
    std::ranges::for_each(y, [&](double& number) { number += 2 * random.uniform(); });
    std::vector<std::uint32_t> labels(x.size());
    std::ranges::transform(x, labels.begin(), [](double number) { return 1e9 * number; });
    return by_label ? ross_information(labels, {y}) : ksg_information({x}, {y});
  };
  EXPECT_MEAN(10, estimate(true), std::log(5) - 0.8 * std::log(2), 0.005);
  EXPECT_MEAN(10, estimate(false), std::log(5) - 0.8 * std::log(2), 0.005);
}

TEST(MutualInformation, AnAtomTellsOfItsCause) {
  RandomStream random(Key{6});
  const Numbers cause = normals(20'000, random);
  Numbers sign(cause.size());
  Numbers clipped(cause.size());
  for (std::size_t i = 0; i < cause.size(); ++i) {
    sign[i] = cause[i] > 0 ? 1 : 0;
    clipped[i] = std::max(cause[i], 0.0);
  }
  const std::vector<std::uint32_t> labels(sign.begin(), sign.end());
  EXPECT_NEAR(ksg_information({sign}, {clipped}), std::log(2), 0.002);
  EXPECT_NEAR(ross_information(labels, {clipped}), std::log(2), 0.002);
}

TEST(MutualInformation, ARareAnswerGetsNothingFromAConstantAndNeverMoreThanItsEntropy) {
  RandomStream random(Key{7});
  const double entropy = -1e-4 * std::log(1e-4) - 0.9999 * std::log(0.9999);
  for (const std::size_t draws : {10'000, 20'000, 100'000}) {
    std::vector<std::uint32_t> labels(draws);
    std::fill_n(labels.begin(), draws / 10'000, 1);
    const Numbers answer(labels.begin(), labels.end());
    const Numbers constant(draws, 0.1);
    EXPECT_EQ(ksg_information({constant}, {answer}), 0);
    EXPECT_EQ(ross_information(labels, {constant}), 0);
    for (const Numbers& reading : {answer, normals(draws, random)}) {
      EXPECT_LE(ksg_information({reading}, {answer}), entropy + 1e-12);
      EXPECT_LE(ross_information(labels, {reading}), entropy + 1e-12);
    }
    EXPECT_GT(ksg_information({answer}, {answer}), 0.9 * entropy);
  }
}

TEST(MutualInformation, TakesTinySamplesAndRefusesBadOnes) {
  const Numbers two{1, 2};
  const std::vector<std::uint32_t> labels{0, 1};
  EXPECT_EQ(ksg_information({}, {}), 0);
  EXPECT_EQ(ross_information({}, {}), 0);
  EXPECT_EQ(ross_information(labels, {two}), 0);
  EXPECT_LE(ksg_information({two}, {two}), std::log(2));
  EXPECT_THROW((void)ksg_information({two}, {two, 2}), std::invalid_argument);
  EXPECT_THROW((void)ksg_information({two}, {two}, 0), std::invalid_argument);
  EXPECT_THROW((void)ross_information(labels, {Numbers{1, NAN}}), std::invalid_argument);
}

}  // namespace
}  // namespace sonde
