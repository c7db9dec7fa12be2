#include "sonde/core/positions.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "sonde/core/random.h"
#include "support/refusal.h"

namespace sonde {
namespace {

Positions positions_of(std::string_view text, const Renames& renames = {}) {
  return read_positions(Table(text, "p.csv", position_columns(), renames));
}

double metres_apart(std::string_view rows) {
  const Positions positions = positions_of(fmt::format("lon,lat\n{}", rows));
  return distance(positions.planar.at(0), positions.planar.at(1));
}

TEST(Positions, KeepsXYAndPrefersThem) {
  const Positions positions = positions_of("lon,lat,X,Y\n1,2,300,-400\n");
  EXPECT_FALSE(positions.geographic);
  EXPECT_EQ(positions.planar[0].x, 300);
  EXPECT_EQ(positions.planar[0].y, -400);
  EXPECT_TRUE(positions_of("x,y\n1,2\n", {{"lon", "x"}, {"lat", "y"}}).geographic);
}

TEST(Positions, PutsEastOnXAndNorthOnY) {
  const Positions positions = positions_of("Latitude,Longitude\n37,-122\n37.01,-121.99\n");
  EXPECT_TRUE(positions.geographic);
  EXPECT_EQ(positions.given[0].x, -122);
  EXPECT_GT(positions.planar[1].x, 400);
  EXPECT_GT(positions.planar[1].y, 500);
}

// The lengths of a degree on WGS 84 follow from its radii of curvature.
TEST(Positions, MatchesTheLengthOfADegree) {
  EXPECT_NEAR(metres_apart("10,0\n11,0"), 111'319.5, 0.5);
  EXPECT_NEAR(metres_apart("10,-0.5\n10,0.5"), 110'574.3, 0.5);
  EXPECT_NEAR(metres_apart("179.5,0\n-179.5,0"), 111'319.5, 0.5);
  EXPECT_NEAR(metres_apart("359.5,0\n0.5,0"), 111'319.5, 0.5);
  EXPECT_NEAR(metres_apart("0,89.5\n180,89.5"), 111'694.0, 0.5);
  EXPECT_NEAR(metres_apart("5,5\n5,5"), 0, 1e-6);
}

/// The length of a short step as projected with some other rows, over its length on WGS 84.
double stretch(Point from, RandomStream& random, std::string_view others) {
  constexpr double radian = std::numbers::pi / 180;
  constexpr double e2 = 0.00669438;
  const Point step{0.02 * random.uniform() - 0.01, 0.02 * random.uniform() - 0.01};
  const double lat = (from.y + step.y / 2) * radian;
  const double w = 1 - e2 * std::pow(std::sin(lat), 2);
  const double truth =
      6'378'137 * radian *
      std::hypot(step.x * std::cos(lat) / std::sqrt(w), step.y * (1 - e2) / std::pow(w, 1.5));
  return metres_apart(fmt::format("{},{}\n{},{}\n{}", from.x, from.y, from.x + step.x,
                                  from.y + step.y, others)) /
         truth;
}

TEST(Positions, DistortsNoShortStepInADiscByMoreThanIsStated) {
  RandomStream random(Key{2});
  for (const auto& [reach, most] : {std::pair(8.9, 0.005), std::pair(13.4, 0.01)}) {
    for (int round = 0; round < 300; ++round) {
      // Two points to the north, balanced by two to the south.
      const Point centre{358 * random.uniform() - 179, 140 * random.uniform() - 70};
      ASSERT_NEAR(stretch({centre.x, centre.y + reach}, random,
                          fmt::format("{0},{1}\n{0},{1}\n", centre.x, centre.y - reach)),
                  1, most);
    }
  }
}

TEST(Positions, DistortsNoShortStepInAStripByOnePercent) {
  RandomStream random(Key{3});
  const auto within = [&](double reach) { return reach * (2 * random.uniform() - 1); };
  for (int round = 0; round < 1000; ++round) {
    ASSERT_NEAR(stretch({180 + within(19), within(7.1)}, random, "157.7,0\n-157.7,0\n"), 1, 0.01);
    ASSERT_NEAR(stretch({within(7.1), within(19)}, random, "0,-22.4\n0,22.4\n"), 1, 0.01);
    // From Alaska to California.
    ASSERT_NEAR(stretch({-126 + within(1), 44 + within(4)}, random, "-154,56\n-117,32\n"), 1, 0.01);
  }
  EXPECT_NEAR(metres_apart("-22,0\n22,0") / (44 * 111'319.5), 1, 0.001);
  EXPECT_REFUSED(metres_apart("-23,0\n23,0"), "no strip of 5000 by 1600 km");
  EXPECT_REFUSED(metres_apart("-20,0\n20,0\n0,7.5"), "no strip of 5000 by 1600 km");
}

TEST(Positions, RefusesWhatIsOutOfRange) {
  EXPECT_REFUSED(metres_apart("0,0\n37,-122"),
                 "p.csv:3: column 'lat' has '-122', which is not from -90 to 90");
  EXPECT_REFUSED(metres_apart("500000,0"), "is not from -180 to 360");
  EXPECT_REFUSED(metres_apart("-122,37\n-122,38\n0,0\n-121,37"), "p.csv:4: this position is");
  EXPECT_REFUSED(metres_apart("0,0\n180,0"), "limit of 1500 km");
  EXPECT_REFUSED(positions_of("x,y\n1e300,0\n"), "is not from");
  EXPECT_REFUSED(positions_of("lon,north\n1,2\n"), "no column 'lat'");
  EXPECT_REFUSED(positions_of("east,north\n1,2\n"), "no column 'x'");
}

}  // namespace
}  // namespace sonde
