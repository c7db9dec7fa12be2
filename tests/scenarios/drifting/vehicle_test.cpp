#include <fmt/format.h>

#include <thread>

#include "sea.h"
#include "support/refusal.h"

namespace sonde::testing {
namespace {

Shape box(Point least, Point most) {
  return {.parts = {{least, {most.x, least.y}, most, {least.x, most.y}}}};
}

/// 10 m cells, with the vehicle's depth as level 0.
ObstaclesAt seabed(const std::function<double(Point)>& height) {
  Raster raster{.corner = {-400, -400}, .step = {10, 10}, .columns = 80};
  for (int row = 0; row < 80; ++row) {
    for (int column = 0; column < 80; ++column) {
      raster.values.push_back(static_cast<float>(height({column * 10.0 - 395, row * 10.0 - 395})));
    }
  }
  return [raster](double deeper) { return Obstacles(raster, -deeper); };
}

TEST(DriftingVehicle, MovesAStepInEightDirectionsAndReadsThere) {
  const Scenario scenario = roaming(sea_settings("step = 30\nspeed = 2"), channel(-500, 500));
  std::vector<std::string> names;
  for (const Move& move : moves_of(scenario, scenario.start)) {
    names.push_back(scenario.places[index(move.to)]);
    EXPECT_NEAR(distance(scenario.coordinates[index(move.to)], {}), 30, 1.8);
    EXPECT_EQ(move.duration_s, 15);
    ASSERT_EQ(move.probes.size(), 1);
    EXPECT_EQ(scenario.domain->sites[index(move.probes[0].site)], names.back());
  }
  EXPECT_THAT(names, ::testing::ElementsAre("e0n3", "e2n2", "e3n0", "e2s2", "e0s3", "w2s2", "w3n0",
                                            "w2n2"));
  EXPECT_EQ(any_route(scenario).size(), 20);
}

TEST(DriftingVehicle, GivesAllThreadsTheSameMoves) {
  const Scenario scenario = roaming(sea_settings(""), channel(-100, 100));
  std::vector<const Move*> found(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(found.size());
    for (const Move*& first : found) {
      threads.emplace_back(
          [&scenario, &first] { first = moves_of(scenario, scenario.start).data(); });
    }
  }
  EXPECT_THAT(found, ::testing::Each(moves_of(scenario, scenario.start).data()));
}

TEST(DriftingVehicle, MatchesTheNormalTailBesideAWall) {
  const Scenario scenario = chain(
      "speed = 2\nstart_sd = 3\nwalk = 0.5\ndrift_sd = 0.2\ndrift = [0.1, 0.3]\nclearance = 4",
      {{0, 0}, {50, 0}}, channel(-500, 72));
  const double exact = normal_tail((72 - 50 - 0.1 * 25 - 4) / std::sqrt(9 + 25 + 25));
  const std::vector<Move> route = any_route(scenario);
  EXPECT_GE(charged(route), exact);
  EXPECT_LE(charged(route), 1.1 * exact);
  for (const Luck luck : {Luck::fair, Luck::bad}) {
    const Estimate rate = failure_rate(scenario, route, luck, 40'000);
    EXPECT_NEAR(rate.mean, exact, 4 * rate.se);
  }
}

TEST(DriftingVehicle, MatchesTheNormalTailAboveAFlatSeabed) {
  const Scenario scenario = chain("depth_sd = 0.3\ntide_sd = 0.4\ntide = 0.5\nkeel_clearance = 1",
                                  {{0, 0}, {50, 0}}, seabed([](Point /*point*/) { return -1.99; }));
  const std::vector<Move> route = any_route(scenario);
  EXPECT_GE(charged(route), normal_tail(2.98));
  EXPECT_LE(charged(route), 1.001 * normal_tail(2.5));
  const Estimate rate = failure_rate(scenario, route, Luck::bad, 20'000);
  EXPECT_NEAR(rate.mean, normal_tail(2.75), 4 * rate.se);  // Its error is rounded to a quarter.
}

TEST(DriftingVehicle, IsLostAtTheBackgroundRateInOpenWater) {
  for (const auto& [per_hour, luck] :
       {std::pair{0.2, Luck::fair}, {0.2, Luck::bad}, {1e-6, Luck::bad}}) {
    const Scenario scenario = chain(fmt::format("step = 600\nloss_rate = {}", per_hour),
                                    {{0, 0}, {0, 600}, {0, 600}, {0, 3600}}, channel(-1e4, 1e4));
    const std::vector<Move> route = any_route(scenario);
    const double exact = -std::expm1(-per_hour);
    EXPECT_GE(charged(route), exact);
    EXPECT_LE(charged(route), 1.05 * exact);
    const Estimate rate = failure_rate(scenario, route, luck, 20'000);
    EXPECT_NEAR(rate.mean, exact, 4 * rate.se);
    EXPECT_LT(rate.se, 0.05 * exact);
  }
}

TEST(DriftingVehicle, NeverCrossesAThinWallForFree) {
  const ObstaclesAt wall = channel(-500, 500, {box({25, -400}, {25.01, 400})});
  const Scenario across = chain("", {{0, 0}, {50, 0}}, wall);
  EXPECT_EQ(charged(any_route(across)), 1);
  EXPECT_EQ(failure_rate(across, any_route(across), Luck::fair, 100).mean, 1);

  const Scenario free = roaming(sea_settings(""), wall);
  EXPECT_EQ(moves_of(free, free.start).size(), 5);
}

TEST(DriftingVehicle, JumpsAThinWallIfOnlyWaypointsCollideAndSaysSo) {
  const Scenario scenario = chain("collide = 'waypoints'", {{0, 0}, {50, 0}},
                                  channel(-500, 500, {box({25, -400}, {25.01, 400})}));
  EXPECT_LT(charged(any_route(scenario)), 1e-9);
  EXPECT_EQ(failure_rate(scenario, any_route(scenario), Luck::fair, 100).mean, 0);
  EXPECT_THAT(scenario.risk_assumptions, ::testing::HasSubstr("between waypoints are left out"));
}

TEST(DriftingVehicle, WandersAlongALongLeg) {
  // By reflection, a walk passes a level twice as often as it ends beyond it. A walk seen only at
  // knots acts as if the level were 0.5826 of a knot's deviation further off (Siegmund).
  const Scenario scenario = chain("step = 10\nwalk = 0.1", {{0, 0}, {0, 1000}}, channel(-500, 20));
  const std::vector<Move> route = any_route(scenario);
  const Estimate rate = failure_rate(scenario, route, Luck::fair, 10'000);
  EXPECT_NEAR(rate.mean, 2 * normal_tail(2.05826), 4 * rate.se);
  EXPECT_GE(charged(route), rate.mean);
}

TEST(DriftingVehicle, ChargesNoLessThanItLosesOnRandomMaps) {
  int risky = 0;
  for (std::uint64_t map = 0; map < 20; ++map) {
    RandomStream random(Key{.low = map});
    const auto up_to = [&](double most) { return most * random.uniform(); };
    const Point waves{0.01 + up_to(0.03), 0.01 + up_to(0.03)};
    const std::string settings = fmt::format(
        "moves = 4\nguard = 0\nstart_sd = {}\nwalk = {}\ndrift = [{}, {}]\ndrift_sd = {}\n"
        "depth_sd = {}\ntide_sd = {}\ntide = {}\nloss_rate = {}\nclearance = {}\n"
        "keel_clearance = {}",
        up_to(5), up_to(0.4), up_to(0.05), -up_to(0.05), up_to(0.05), up_to(0.3), up_to(0.3),
        up_to(0.5), up_to(0.001), up_to(5), up_to(1));
    const Scenario scenario =
        roaming(sea_settings(settings), seabed([&](Point at) {
                  return -3 - 3 * std::cos(waves.x * at.x) * std::cos(waves.y * at.y) + up_to(1);
                }));
    const std::vector<Move> route = any_route(scenario, Key{.low = map});
    const Estimate rate = failure_rate(scenario, route, Luck::bad, 400);
    EXPECT_GE(charged(route), rate.mean - 4 * rate.se) << settings;
    risky += rate.mean > 1e-3 && charged(route) < 1 ? 1 : 0;
  }
  EXPECT_GE(risky, 5);
}

TEST(DriftingVehicle, ReadsWhereItReallyIs) {
  const Scenario scenario =
      roaming(sea_settings("walk = 0\ndrift = [0.1, -0.2]"), channel(-500, 500));
  const Move east = moves_of(scenario, scenario.start)[2];
  const Flight flight = scenario.motion({}, Luck::fair)->fly(scenario.start, east);
  Point centre;
  for (const Term& term : flight.sensed.at(0)) {
    centre.x += term.weight * scenario.domain->positions[index(term.site)].x;
    centre.y += term.weight * scenario.domain->positions[index(term.site)].y;
  }
  EXPECT_LT(distance(centre, {55, -10}), 1e-9);
}

TEST(DriftingVehicle, MeetsTheSameErrorsOnEveryRoute) {
  const Scenario scenario = roaming(sea_settings(""), channel(-500, 500));
  const auto weights = [&](std::size_t direction) {
    const Move move = moves_of(scenario, scenario.start)[direction];
    return scenario.motion({.low = 7}, Luck::fair)->fly(scenario.start, move).sensed.at(0);
  };
  EXPECT_NEAR(weights(0)[0].weight, weights(5)[0].weight, 1e-9);
  EXPECT_LT(weights(0)[0].weight, 0.999);
}

TEST(DriftingVehicle, RefusesBadSettings) {
  EXPECT_REFUSED(Navigation::read(sea_settings("drift = 0.1")), "two numbers");
  EXPECT_REFUSED(sea_settings("walk = -1"), "walk");
  EXPECT_REFUSED(roaming(sea_settings("step = 1\nmoves = 1000"), channel(-1, 1)), "within reach");
  EXPECT_REFUSED(chain("step = 1", {{0, 0}, {0, 1e9}}, channel(-1, 1)), "check its units");
}

TEST(BadLuck, AgreesWithCountingWithEveryError) {
  const Scenario scenario = chain("start_sd = 3\ndrift_sd = 0.03\ndepth_sd = 0.3\nloss_rate = 0.02",
                                  {{0, 0}, {0, 120}, {10, 200}, {-100, 200}},
                                  seabed([](Point at) { return at.x / 20 - 2; }));
  const std::vector<Move> route = any_route(scenario);
  const Estimate counted = failure_rate(scenario, route, Luck::fair, 60'000);
  const Estimate weighted = failure_rate(scenario, route, Luck::bad, 4000);
  EXPECT_NEAR(weighted.mean, counted.mean, 4 * std::hypot(weighted.se, counted.se));
  EXPECT_LT(counted.se, 0.06 * counted.mean);
}

TEST(BadLuck, HasWeightsOfMeanOneWhereverAMissionStops) {
  const Scenario scenario = chain("start_sd = 3\ndrift_sd = 0.1\ndepth_sd = 0.3\nloss_rate = 5",
                                  {{0, 0}, {0, 120}, {0, 300}}, channel(-500, 90));
  const std::vector<Move> route = any_route(scenario);
  const Estimate weight =
      failure_rate(scenario.motion, Luck::bad, 5000, [&](Motion& motion, Key /*key*/) {
        motion.expect(std::array{route[0].to, route[1].to});
        (void)motion.fly(scenario.start, route[0]);
        return true;
      });
  EXPECT_NEAR(weight.mean, 1, 4 * weight.se);
}

TEST(BadLuck, NeedsThirtyTimesFewerMissionsForARareLoss) {
  // A loss in one direction, at one time of twenty.
  std::vector<Point> waypoints;
  for (int move = 0; move <= 20; ++move) {
    waypoints.push_back({50.0 * move, 0});
  }
  const Scenario scenario = chain("", waypoints, channel(-500, 1000 + 3.719 * std::sqrt(240)));
  const Estimate rate = failure_rate(scenario, any_route(scenario), Luck::bad, 10'000);
  EXPECT_NEAR(rate.mean, 1e-4, 4 * rate.se);
  const double relative_variance = 10'000 * std::pow(rate.se / 1e-4, 2);
  EXPECT_LT(relative_variance, 1e4 / 60);  // Each weighted mission comes with a fair one.
}

}  // namespace
}  // namespace sonde::testing
