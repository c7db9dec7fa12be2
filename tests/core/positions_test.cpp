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

TEST(Positions, DistortsNoShortStepByHalfAPercent) {
  constexpr double radian = std::numbers::pi / 180;
  constexpr double e2 = 0.00669438;
  RandomStream random(Key{2});
  for (int round = 0; round < 300; ++round) {
    // Two points near the limit to the north, balanced by two to the south.
    const Point centre{360 * random.uniform() - 180, 140 * random.uniform() - 70};
    const Point a{centre.x, centre.y + 8.9};
    const Point step{0.01 * random.uniform(), 0.01 * random.uniform()};
    const double w = 1 - e2 * std::pow(std::sin((a.y + step.y / 2) * radian), 2);
    const double truth = 6'378'137 * radian *
                         std::hypot(step.x * std::cos((a.y + step.y / 2) * radian) / std::sqrt(w),
                                    step.y * (1 - e2) / std::pow(w, 1.5));
    const double ours = metres_apart(fmt::format("{0},{1}\n{2},{3}\n{0},{4}\n{0},{4}\n", a.x, a.y,
                                                 a.x + step.x, a.y + step.y, centre.y - 8.9));
    ASSERT_NEAR(ours / truth, 1, 0.005);
  }
}

TEST(Positions, RefusesWhatIsOutOfRange) {
  EXPECT_REFUSED(metres_apart("0,0\n37,-122"),
                 "p.csv:3: column 'lat' has '-122', which is not from -90 to 90");
  EXPECT_REFUSED(metres_apart("500000,0"), "is not from -180 to 360");
  EXPECT_REFUSED(metres_apart("-122,37\n-122,38\n0,0\n-121,37"), "p.csv:4: this position is");
  EXPECT_REFUSED(metres_apart("0,0\n180,0"), "limit of 1000 km");
  EXPECT_REFUSED(positions_of("x,y\n1e300,0\n"), "is not from");
  EXPECT_REFUSED(positions_of("lon,north\n1,2\n"), "no column 'lat'");
  EXPECT_REFUSED(positions_of("east,north\n1,2\n"), "no column 'x'");
}

}  // namespace
}  // namespace sonde
