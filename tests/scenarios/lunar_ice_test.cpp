#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "sonde/core/gdal/library.h"
#include "sonde/planners/adaptive/move_graph.h"
#include "sonde/scenarios/lunar_ice/sunlight.h"
#include "sonde/sim/mission/walk_moves.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

constexpr double one_degree = std::numbers::pi / 180;

using GroundShape = std::function<double(Point)>;

Raster square_of(const GroundShape& height, Point centre, double half, std::size_t side) {
  const double step = 2 * half / static_cast<double>(side);
  Raster cells{
      .corner = {centre.x - half, centre.y + half}, .step = {step, -step}, .columns = side};
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      cells.values.push_back(
          static_cast<float>(height({cells.corner.x + (static_cast<double>(column) + 0.5) * step,
                                     cells.corner.y - (static_cast<double>(row) + 0.5) * step})));
    }
  }
  return cells;
}

/// A paraboloid 1 km in radius, in a plane.
PolarTerrain bowl_crater(double depth) {
  const auto height = [&](Point at) {
    return PolarTerrain::drop(at) + depth * std::min((at.x * at.x + at.y * at.y) / 1e6 - 1, 0.0);
  };
  return PolarTerrain(square_of(height, {}, 1100, 220));
}

// The rim's shadow is the rim itself, moved toward the sun by radius^2 tan(elevation) / depth.
TEST(LunarShadow, InABowlMatchesTheClosedForm) {
  constexpr double depth = 200;
  const PolarTerrain bowl = bowl_crater(depth);
  RandomStream random(Key{.low = 1});
  for (const double elevation : {1.5 * one_degree, 8 * one_degree, 15 * one_degree}) {
    constexpr int points = 8000;
    const double shift = 1e6 * std::tan(elevation) / depth;
    int dark = 0;
    for (int point = 0; point < points; ++point) {
      const double sun = 360 * one_degree * random.uniform();
      const double angle = 360 * one_degree * random.uniform();
      const double out = 1000 * std::sqrt(random.uniform());
      const Point at{out * std::cos(angle), out * std::sin(angle)};
      const bool shaded = bowl.skyline(at, 0, sun) > elevation;
      const double inside = 1000 - distance(at, {shift * std::sin(sun), shift * std::cos(sun)});
      if (std::abs(inside) > 20 && out < 980) {
        ASSERT_EQ(shaded, inside > 0) << at.x << ", " << at.y;
      }
      dark += shaded ? 1 : 0;
    }
    const double half = shift / 2000;
    const double lens =
        (std::acos(half) - half * std::sqrt(1 - half * half)) * 2 / std::numbers::pi;
    EXPECT_NEAR(1.0 * dark / points, lens, 4 * std::sqrt(lens * (1 - lens) / points));
  }
}

TEST(LunarShadow, IsPermanentWithinTheClosedFormsRadius) {
  const PolarTerrain bowl = bowl_crater(60);
  const double radius = 1000 - 1e6 * std::tan(1.54 * one_degree) / 60;
  EXPECT_EQ(Skyline(bowl, {radius - 20, 0}, 0).shadow(), 1);
  EXPECT_LT(Skyline(bowl, {0, radius + 20}, 0).shadow(), 1);
}

TEST(LunarShadow, ShareIsThatOfTheMovingSun) {
  const PolarTerrain bowl = bowl_crater(20);
  EXPECT_NEAR(Skyline(bowl, {}, 0).shadow(),
              0.5 + std::asin(std::atan(0.02) / (1.54 * one_degree)) / std::numbers::pi, 0.003);
  const Skyline skyline(bowl, {500, -300}, 0);
  constexpr int hours = 100 * 8318;
  int dark = 0;
  for (int hour = 0; hour < hours; hour += 2) {
    dark += skyline.lit(PolarSun().after(hour)) ? 0 : 2;
  }
  EXPECT_NEAR(skyline.shadow(), 1.0 * dark / hours, 0.003);
}

TEST(LunarShadow, OnABareSphereTheSunRisesInTheEastAndSetsInTheWest) {
  const Point at{150'000, 0};  // 85 S, 90 E.
  const Skyline skyline(PolarTerrain(square_of([](Point) { return 0; }, at, 500, 50)), at, 0);
  const PolarSun equinox{.longitude = 200 * one_degree, .season = 90 * one_degree};
  const double colatitude = at.x / PolarTerrain::moon_radius_m;
  for (int hour = 0; hour < 700; hour += 5) {
    const PolarSun sun = equinox.after(hour);
    const double up =
        sun.elevation() + colatitude * std::cos((110 - hour * 360 / 708.7) * one_degree);
    if (std::abs(up) > 0.1 * one_degree) {
      EXPECT_EQ(skyline.lit(sun), up > 0) << hour;
    }
  }
}

/// A small square of sites on a file of the given ground, 4 km wide.
class LunarIce : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      (void)gdal::library();
    } catch (const InputError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  Study study_on(const GroundShape& height, const std::vector<std::string>& changes = {}) {
    cells = square_of(height, {}, 2000, 40);
    folder.write(
        "ground.asc",
        fmt::format("ncols 40\nnrows 40\nxllcorner -2000\nyllcorner -2000\ncellsize 100\n{:.4f}\n",
                    fmt::join(cells.values, " ")));
    return testing::study_of(
        R"toml(trials = 1
           scenario = {kind = "lunar-ice", terrain = "ground.asc", across = 5, step = 500}
           query = {of = "mean(ice)"}
           planner = [{kind = "random"}])toml",
        changes, folder.path());
  }

  static const Scenario& scenario_of(const Study& study) {
    return *study.cases.front().simulator.problem().scenario;
  }

  /// A hill and a hollow, whose shadows sweep over the sites.
  static double hilly(Point at) {
    const auto bump = [&](Point centre) {
      return std::exp(-std::pow(distance(at, centre) / 600, 2));
    };
    return 60 * bump({-500, 500}) - 70 * bump({500, -300});
  }

  /// The battery's lowest charge in Wh. It uses the settings' defaults, the trial's record and
  /// rays toward the sun, every ten minutes.
  double lowest_charge(const Scenario& scenario, const Trial& trial, double capacity) const {
    const PolarTerrain terrain(cells);
    double charge = capacity;
    double lowest = charge;
    double hour = 0;
    for (const MoveRecord& move : trial.moves) {
      const bool drills =
          std::ranges::count(trial.readings, move.time_s, &ReadingRecord::time_s) > 0;
      const double end = move.time_s / 3600;
      const double stops = move.from == move.to ? hour : end - (drills ? 6 : 0);
      for (const double start = hour; hour < end - 1e-6; hour += 1.0 / 6) {
        EXPECT_TRUE(move.from == move.to || stops >= start + 500 / 0.05 / 3600);
        const PolarSun sun = PolarSun{.season = -15 * one_degree}.after(hour);
        const bool drives = hour < stops - 1e-6;
        const bool charges =
            !drives && sun.elevation() >
                           terrain.skyline(scenario.coordinates[index(move.to)], 2, sun.longitude);
        charge = std::min(capacity,
                          charge + ((charges ? 400 : 0) - (drives || drills ? 280 : 80)) / 6.0);
        lowest = std::min(lowest, charge);
      }
    }
    return lowest;
  }

  testing::TemporaryFolder folder;
  Raster cells;
};

/// Makes for the deepest shadow, and stays there for as long as it may.
class ShadowSeeker final : public Planner {
 public:
  explicit ShadowSeeker(const Domain& domain)
      : shadow_(std::get<std::vector<double>>(domain.columns.front().values)) {}

  Decision decide(const Situation& situation, Key key) override {
    Arena arena;
    const auto darkness = [&](const Move& move) {
      return shadow_[index(move.to)] + 0.2 * RandomStream(key.child(index(move.to))).uniform();
    };
    return {
        .route = {
            std::ranges::max(situation.vehicle.moves(situation.state, arena), {}, darkness).to}};
  }

 private:
  std::vector<double> shadow_;
};

TEST_F(LunarIce, NeitherChanceNorMaliceRunsTheBatteryOut) {
  for (const double capacity : {2500, 6000}) {
    const Study study = study_on(hilly, {"scenario.moves=60", "scenario.stuck_per_km=0",
                                         fmt::format("scenario.battery_wh={}", capacity)});
    const Scenario& scenario = scenario_of(study);
    const PlannerFactory seeker = [&] { return std::make_unique<ShadowSeeker>(*scenario.domain); };
    for (const PlannerFactory& planner : {study.cases.front().planners.front().make, seeker}) {
      double lowest = capacity;
      for (std::uint64_t number = 0; number < 12; ++number) {
        const Trial trial = study.cases.front().simulator.run(planner, {.trial = number});
        ASSERT_EQ(trial.ending, Ending::moves) << trial.error;
        lowest = std::min(lowest, lowest_charge(scenario, trial, capacity));
      }
      EXPECT_GE(lowest, -1e-6);
      EXPECT_LT(lowest, 0.05 * capacity) << "the rover is held back more than it need be";
    }
  }
}

TEST_F(LunarIce, EveryPlannerFinishesWithinTheBatteryAndTheBound) {
  for (const char* kind :
       {"adaptive", "qdas", "info-max", "pomcp", "greedy", "lawnmower", "random"}) {
    const Study study =
        study_on(hilly, {"scenario.moves=7", "scenario.battery_wh=2500", "risk.bound=0.003",
                         fmt::format("planner.0.kind='{}'", kind)});
    const Trial trial = testing::play(study).front();
    EXPECT_EQ(trial.ending, Ending::moves) << kind << trial.error;
    EXPECT_FALSE(trial.readings.empty()) << kind;
    EXPECT_LE(trial.risk(), 0.003) << kind;
    EXPECT_GE(lowest_charge(scenario_of(study), trial, 2500), -1e-6) << kind;
  }
}

TEST_F(LunarIce, TheMoveGraphHasHolesThatOpenOnlyLater) {
  // The sun rises on level ground some hours in, and until then a hole would empty the battery.
  const Study study =
      study_on([](Point) { return 0; },
               {"scenario.season=-94.3", "scenario.battery_wh=2300", "scenario.across=2",
                "scenario.moves=5", "planner.0.kind='adaptive'"});
  const Scenario& scenario = scenario_of(study);
  walk_moves(*scenario.vehicle, scenario.start, 4, [](Place /*from*/, const Move& move) {
    EXPECT_TRUE(move.probes.empty());
    return true;
  });
  EXPECT_EQ(MoveGraph(study.cases.front().simulator.problem()).probes().size(), 4);
  EXPECT_FALSE(testing::play(study).front().readings.empty());
}

TEST_F(LunarIce, InTheDarkAHoleIsDrilledOnlyIfTheRoverCanOutliveIt) {
  // A drive and a hole take 9 of the mission's 12 hours at 280 W, and the rest before the day is
  // out takes three times 12 hours at 80 W.
  const auto holes = [&](double capacity) {
    const Study study =
        study_on([](Point) { return 0; },
                 {"scenario.season=180", "scenario.moves=1", "scenario.outlive_days=1",
                  fmt::format("scenario.battery_wh={}", capacity)});
    Arena arena;
    const Scenario& scenario = scenario_of(study);
    return std::ranges::count_if(scenario.vehicle->moves(scenario.start, arena),
                                 [](const Move& move) { return !move.probes.empty(); });
  };
  EXPECT_GT(holes(9 * 280 + 36 * 80), 0);
  EXPECT_EQ(holes(9 * 280 + 26 * 80), 0);
  EXPECT_REFUSED(holes(35 * 80), "from every site, the rover's battery would run out");
  EXPECT_REFUSED(holes(35 * 80), "lasts 36 hours, and resting through it takes 2880 Wh");
}

TEST_F(LunarIce, RiskDoublesWithSlopeAndRoughnessAsStated) {
  const auto northward = [&](const GroundShape& height) {
    const Study study =
        study_on(height, {"scenario.start={x = 0, y = 0}", "scenario.battery_wh=1e6"});
    const Scenario& scenario = scenario_of(study);
    Arena arena;
    const std::span<const Move> moves = scenario.vehicle->moves(scenario.start, arena);
    const auto move = std::ranges::find(moves, Place{scenario.places.index("e0n1", {})}, &Move::to);
    return move == moves.end() ? -1 : -std::log1p(-move->risk) / (2e-4 * 0.5);
  };
  EXPECT_NEAR(northward([](Point) { return 0; }), 1, 1e-6);
  EXPECT_NEAR(northward([](Point at) { return at.x * std::tan(8 * one_degree); }), 4, 1e-3);
  EXPECT_NEAR(northward([](Point at) { return at.x * at.x * std::tan(8 * one_degree) / 200; }), 2,
              1e-3);
  EXPECT_EQ(northward([](Point at) { return at.x * std::tan(26 * one_degree); }), -1);
}

TEST_F(LunarIce, RefusesWhatCannotBeFlown) {
  EXPECT_REFUSED(study_on(hilly, {"scenario.step=1500"}), "but the terrain only from -1950, -1950");
  EXPECT_REFUSED(study_on(hilly, {"scenario.start={x = 1900, y = 0}"}), "outside the sites");
  EXPECT_REFUSED(study_on(hilly, {"scenario.start={x = 500, y = -500}", "scenario.steepest=0"}),
                 "would run out in the dark; the rover could start at");
  EXPECT_REFUSED(study_on(hilly, {"scenario.moves=10000"}), "hours ahead");
  EXPECT_REFUSED(study_on(hilly, {"scenario.solar_w=50"}), "raise 'solar_w' above 'idle_w'");
  EXPECT_REFUSED(study_on([](Point at) { return distance(at, {}) < 100 ? -9999 : 0; }),
                 "gap beside the site at 0, 0");
  for (const char* crs :
       {"EPSG:3031", "+proj=stere +lat_0=90 +R=1737400", "+proj=eqc +R=1737400"}) {
    EXPECT_REFUSED(study_on(hilly, {fmt::format("scenario.crs='{}'", crs)}),
                   "south polar stereographic");
  }
  EXPECT_NO_THROW((void)study_on(hilly, {"scenario.crs='+proj=stere +lat_0=-90 +R=1737400'"}));
}

TEST(LunarShadow, FillsTheKnownColdTrapsOfTheSouthPole) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const Options options(
      PolarTerrain::options(),
      Value::Map{{"terrain", "pole_1280m_curved.asc"}, {"heights_above", "plane"}},
      *testing::outside_data() / "data/lunar_south_pole");
  const PolarTerrain terrain = PolarTerrain::read(options);
  // The floors of Shackleton, Haworth, Shoemaker and Faustini, and then Malapert's summit.
  for (const Point floor :
       {Point{8000, -6500}, {-3000, 76'000}, {42'000, 40'000}, {84'000, 8000}}) {
    EXPECT_EQ(Skyline(terrain, floor, 0).shadow(), 1) << floor.x;
  }
  EXPECT_LT(Skyline(terrain, {4259, 121'224}, 0).shadow(), 0.4);
}

}  // namespace
}  // namespace sonde
