#include "sonde/scenarios/common/obstacles.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "sonde/core/random.h"

namespace sonde {
namespace {

constexpr Point least{-1000, -1000};
constexpr Point most{1000, 1000};

double tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

std::vector<Point> rectangle(Point a, Point b) { return {a, {b.x, a.y}, b, {a.x, b.y}}; }

Obstacles among(const std::vector<Shape>& polygons) { return {polygons, least, most}; }

Obstacles wall_at_y_0() { return among({{.parts = {rectangle({-2000, 0}, {2000, 2000})}}}); }

/// 100 by 100 cells of 1 by 1, with rows running south as in most files.
template <class Height>
Raster raster_of(Height height) {
  Raster raster{.corner = {0, 100}, .step = {1, -1}, .columns = 100};
  for (int row = 0; row < 100; ++row) {
    for (int column = 0; column < 100; ++column) {
      raster.values.push_back(static_cast<float>(height(Point{column + 0.5, 99.5 - row})));
    }
  }
  return raster;
}

Raster random_seabed(RandomStream& random) {
  std::vector<Point> waves(8);
  for (Point& wave : waves) {
    wave = {0.12 * random.normal(), 0.12 * random.normal()};
  }
  return raster_of([&](Point at) {
    double height = -2;
    for (const Point wave : waves) {
      height += std::sin(wave.x * at.x + wave.y * at.y + 1000 * wave.x);
    }
    return height;
  });
}

/// Stars, which are concave and may overlap.
std::vector<Shape> random_polygons(RandomStream& random) {
  std::vector<Shape> polygons(10);
  for (Shape& polygon : polygons) {
    const Point centre{100 * random.uniform(), 100 * random.uniform()};
    std::vector<Point>& ring = polygon.parts.emplace_back();
    for (int i = 0; i < 9; ++i) {
      const double radius = 2 + 14 * random.uniform();
      const double angle = 2 * std::numbers::pi * i / 9;
      ring.push_back({centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle)});
    }
  }
  return polygons;
}

double share_that_hit(const Obstacles& obstacles, const Leg& leg, double clearance, int draws,
                      RandomStream& random) {
  const double kept = leg.correlation.value_or(leg.from_sd / leg.to_sd);
  const double fresh = std::sqrt(1 - kept * kept);
  int hits = 0;
  for (int draw = 0; draw < draws; ++draw) {
    const Point first{random.normal(), random.normal()};
    const Point last{kept * first.x + fresh * random.normal(),
                     kept * first.y + fresh * random.normal()};
    hits +=
        obstacles.hit({leg.from.x + leg.from_sd * first.x, leg.from.y + leg.from_sd * first.y},
                      {leg.to.x + leg.to_sd * last.x, leg.to.y + leg.to_sd * last.y}, clearance);
  }
  return static_cast<double>(hits) / draws;
}

TEST(Obstacles, AWaypointBesideAWallHasTheNormalTail) {
  for (const double z : {0.1, 1.0, 3.0, 5.0, 7.0}) {
    const Point at{3, -2 * z - 5};
    const double ratio = wall_at_y_0().risk({at, at, 2, 2}, 5) / tail(z);
    EXPECT_GE(ratio, 1) << z;
    EXPECT_LE(ratio, 1.03) << z;
  }
}

TEST(Obstacles, ALegBesideAWallHasTheChanceThatEitherEndIsBeyondIt) {
  const double independent = wall_at_y_0().risk({{0, -6}, {50, -9}, 2, 3, 0.0});
  EXPECT_NEAR(independent / (1 - std::pow(1 - tail(3), 2)), 1.01, 0.01);

  // The first end is beyond, or is at x and the step of the walk carries the second beyond.
  double either = tail(12 / 4.0);
  const double dx = 0.001;
  for (int i = 0; i < 40'000; ++i) {
    const double x = 12 - (i + 0.5) * dx;
    either += std::exp(-x * x / 32) / std::sqrt(32 * std::numbers::pi) * tail((14 - x) / 3) * dx;
  }
  EXPECT_NEAR(wall_at_y_0().risk({{0, -12}, {50, -14}, 4, 5}) / either, 1.01, 0.01);
}

TEST(Obstacles, AThinWallBetweenWaypointsIsNeverCrossedForFree) {
  for (const double width : {0.0, 1e-9, 0.1}) {
    const Obstacles wall = among({{.parts = {rectangle({0, -50}, {width, 50})}}});
    EXPECT_TRUE(wall.hit({-100, 0}, {100, 1}));
    EXPECT_EQ(wall.risk({{-100, 0}, {100, 1}, 1, 2}), 1);
    EXPECT_EQ(wall.risk({{-100, 0}, {100, 1}, 0, 0}), 1);
    EXPECT_EQ(wall.risk({{-100, 60}, {100, 60}, 0, 0}), 0);
    EXPECT_LT(wall.risk({{100, 1}, {100, 1}, 2, 2}), 1e-14);
    EXPECT_NEAR(wall.risk({{-100, 56}, {100, 56}, 2, 2}) / tail(3), 1.01, 0.01);
  }
}

TEST(Obstacles, AStaircaseCountsAsOneCoast) {
  for (const double slope : {0.1, 0.37, 1.0}) {
    const Obstacles coast(raster_of([&](Point at) { return at.y - 70 - slope * (at.x - 50); }), 0);
    const Point at{55, 50};
    const double gap = (20 + 5 * slope) / std::hypot(1, slope);
    EXPECT_GE(coast.risk({at, at, 6, 6}), tail(gap / 6));
    EXPECT_LE(coast.risk({at, at, 6, 6}), 1.1 * tail((gap - std::sqrt(0.5)) / 6));
  }
}

TEST(Obstacles, ARoundLagoonHasTheRayleighTail) {
  std::vector<Point> lagoon(2000);
  for (std::size_t i = 0; i < lagoon.size(); ++i) {
    const double angle = std::numbers::pi * static_cast<double>(i) / 1000;
    lagoon[i] = {40 * std::cos(angle), 40 * std::sin(angle)};
  }
  const Obstacles atoll = among({{.parts = {rectangle({-99, -99}, {99, 99}), lagoon}}});
  EXPECT_NEAR(atoll.risk({{}, {}, 10, 10}) / std::exp(-8), 1.01, 0.01);
  EXPECT_EQ(atoll.risk({{70, 0}, {71, 0}, 1, 1}), 1);
}

TEST(Obstacles, OverlappingPolygonsAreSolid) {
  const Obstacles both =
      among({{.parts = {rectangle({0, 0}, {10, 10})}}, {.parts = {rectangle({20, 2}, {2, 20})}}});
  EXPECT_TRUE(both.hit({5, 5}, {6, 6}));
  EXPECT_FALSE(both.hit({-5, 5}, {-1, 2}));
  EXPECT_TRUE(both.hit({-5, 5}, {-1, 2}, 1));
}

TEST(Obstacles, GapsAndTheEdgeOfTheMapAreGround) {
  Raster seabed = raster_of([](Point) { return -20; });
  seabed.values[50 * 100 + 50] = std::numeric_limits<float>::quiet_NaN();
  const Obstacles obstacles(seabed, -10);
  EXPECT_TRUE(obstacles.hit({40, 49.5}, {60, 49.5}));
  EXPECT_FALSE(obstacles.hit({40, 50.5}, {60, 50.5}));
  EXPECT_TRUE(obstacles.hit({5, 5}, {-1, 5}));
  EXPECT_TRUE(obstacles.hit({200, 5}, {201, 5}));
  EXPECT_NEAR(obstacles.risk({{3, 20}, {3, 30}, 1, 1}) / tail(3), 1.01, 0.01);
  EXPECT_EQ(Obstacles(seabed, -20).risk({{3, 20}, {3, 30}, 1, 1}), 1);
  EXPECT_TRUE(Obstacles(seabed, -20).outlines().empty());
}

TEST(Obstacles, HitsAgreeWithTestingEveryCellAlongThePath) {
  RandomStream random(Key{1});
  const Raster seabed = random_seabed(random);
  const Obstacles obstacles(seabed, 0);
  for (int path = 0; path < 2000; ++path) {
    const Point from{10 + 80 * random.uniform(), 10 + 80 * random.uniform()};
    const Point step{0.02 * (random.uniform() - 0.5), 0.02 * (random.uniform() - 0.5)};
    bool grounded = false;
    for (int i = 0; i <= 900; ++i) {
      const auto row = static_cast<std::size_t>(100 - from.y - i * step.y);
      grounded |= seabed.values[100 * row + static_cast<std::size_t>(from.x + i * step.x)] >= 0;
    }
    const Point to{from.x + 900 * step.x, from.y + 900 * step.y};
    if (obstacles.hit(from, to) != grounded) {  // Steps can jump a corner.
      EXPECT_FALSE(grounded);
      const auto shifted = [&](double by) {
        return obstacles.hit({from.x - by * step.y, from.y + by * step.x},
                             {to.x - by * step.y, to.y + by * step.x});
      };
      EXPECT_FALSE(shifted(1) && shifted(-1));
    }
  }
}

TEST(Obstacles, OutlinesAreClosedAndEncloseTheWater) {
  RandomStream random(Key{2});
  const Raster seabed = random_seabed(random);
  double area = 0;
  for (const Shape& outline : Obstacles(seabed, 0).outlines()) {
    const std::vector<Point>& line = outline.parts.at(0);
    EXPECT_EQ(line.front(), line.back());
    for (std::size_t i = 1; i < line.size(); ++i) {
      area += (line[i - 1].x * line[i].y - line[i].x * line[i - 1].y) / 2;
    }
  }
  EXPECT_EQ(std::abs(area), std::ranges::count_if(seabed.values, [](float z) { return z < 0; }));
}

TEST(Obstacles, RiskIsNeverBelowSimulationAndUsuallyNearIt) {
  constexpr int draws = 8000;
  std::vector<double> ratios;
  for (std::uint64_t map = 0; map < 40; ++map) {
    RandomStream random(Key{3}.child(map));
    const Obstacles obstacles = map % 2 == 0 ? Obstacles(random_seabed(random), 0)
                                             : Obstacles(random_polygons(random), {}, {100, 100});
    for (int legs = 0; legs < 6;) {
      Leg leg{.from = {100 * random.uniform(), 100 * random.uniform()}};
      leg.to = {leg.from.x + 10 * random.normal(), leg.from.y + 10 * random.normal()};
      leg.to_sd = 0.3 + 4 * random.uniform();
      leg.from_sd = leg.to_sd * std::clamp(1.4 * random.uniform() - 0.2, 0.0, 1.0);
      if (legs == 0) {
        leg.correlation = random.uniform();
      }
      const double clearance = legs % 2 * 3 * random.uniform();
      const double risk = obstacles.risk(leg, clearance);
      ASSERT_TRUE(risk == 1 || !obstacles.hit(leg.from, leg.to, clearance));
      if (risk < 1e-3 || risk > 0.5) {
        continue;
      }
      ++legs;
      const double share = share_that_hit(obstacles, leg, clearance, draws, random);
      EXPECT_LE(share, risk + 4.5 * std::sqrt(risk / draws)) << "map " << map;
      ratios.push_back(risk / share);
    }
  }
  std::ranges::sort(ratios);
  RecordProperty("median_ratio", std::to_string(ratios[ratios.size() / 2]));
  RecordProperty("ninth_decile_ratio", std::to_string(ratios[ratios.size() * 9 / 10]));
  EXPECT_LT(ratios[ratios.size() / 2], 2);
}

}  // namespace
}  // namespace sonde
