#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "sonde/analysis/report/results_page.h"
#include "sonde/app/built_in.h"
#include "sonde/campaign/campaign.h"
#include "sonde/store/atlas.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/results.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::whole_column;

/// Each cell is a site, but for the first, which has no data. An island has a lagoon.
Map lagoon_map(std::size_t side) {
  Layer depth{.name = "depth",
              .kind = Layer::Kind::raster,
              .raster = {.corner = {-0.5, -0.5}, .columns = side, .values = {std::nanf("")}}};
  Map map;
  for (std::size_t cell = 1; cell < side * side; ++cell) {
    depth.raster.values.push_back(static_cast<float>(cell % 7));
    map.sites.emplace_back(MapItem{.layer = 1, .index = cell});
  }
  const Shape island{.parts = {{{0, 0}, {2, 0}, {2, 2}, {0, 2}}, {{1, 1}, {1.5, 1}, {1, 1.5}}},
                     .label = "Ærø"};
  map.layers = {{.name = "land", .kind = Layer::Kind::polygons, .shapes = {island}}, depth};
  return map;
}

class Maps : public ::testing::Test {
 protected:
  /// Adds `lagoon`: a survey of the cells of lagoon_map(), which `amend` may change.
  Study lagoon(std::size_t side, const std::vector<std::string>& overrides = {},
               const std::function<void(Scenario&)>& amend = {}) {
    std::string sites = "x,y\n";
    for (std::size_t cell = 1; cell < side * side; ++cell) {
      sites += fmt::format("{},{}\n", cell % side, cell / side);
    }
    folder.write("sites.csv", sites);
    Registry registry = built_in_registry();
    ScenarioKind kind = registry.scenarios.find("survey");
    kind.name = "lagoon";
    kind.make = [=, survey = kind.make](const Options& options) {
      Scenario scenario = survey(options);
      scenario.map = lagoon_map(side);
      if (amend) {
        amend(scenario);
      }
      return scenario;
    };
    registry.scenarios.add(kind);
    return load_study(folder.write("study.toml", R"(
      trials = 5
      planner = [{kind = "random"}]
      query = {of = 'heat["1"]'}
      model = {kind = "acygp", attribute = [{name = "heat", mean = 3, sd = 2, length = 1e5}]}
      [scenario]
      kind = "lagoon"
      sites = "sites.csv"
      moves = 4
      sensor = [{attribute = "heat", noise = 1}])"),
                      registry, overrides);
  }

  const testing::TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "r.h5";
};

TEST_F(Maps, AScenariosMapIsStoredOnceAndSurvivesResuming) {
  run_campaign(lagoon(4, {"sweep.scenario.moves=[1, 2]", "trials=1"}), file);
  run_campaign(lagoon(4, {"sweep.scenario.moves=[1, 2]"}), file, {.if_exists = IfExists::resume});
  const Atlas atlas = read_atlas(ResultsReader(file));
  EXPECT_THAT(atlas.map_of_case, ElementsAre(0, 0));
  ASSERT_EQ(atlas.maps.size(), 1);
  EXPECT_EQ(atlas.maps[0].map, lagoon_map(4));
  EXPECT_EQ(atlas.maps[0].site_ids.size(), 15);
}

TEST_F(Maps, AScenarioWithNoMapGetsAPointForEachSite) {
  run_campaign(lagoon(3, {}, [](Scenario& scenario) { scenario.map.reset(); }), file);
  const Map map = read_atlas(ResultsReader(file)).maps.at(0).map;
  ASSERT_EQ(map.sites.size(), 8);
  EXPECT_EQ(map.centre(map.sites[6].value()), (Point{1, 2}));
}

TEST_F(Maps, AMalformedMapIsRefusedBeforeAnythingIsWritten) {
  const Study study = lagoon(3, {}, [](Scenario& scenario) { scenario.map->sites[0]->index = 9; });
  EXPECT_THROW(run_campaign(study, file), std::invalid_argument);
  EXPECT_FALSE(std::filesystem::exists(file));
}

// The field is so smooth that every reading is one of the same number.
TEST_F(Maps, ReplaysHoldTheClosedFormOfANormalBelief) {
  run_campaign(lagoon(2, {"replays=1"}), file);
  const auto readings = whole_column<Doubles>(file, "readings", "value");
  const auto means = whole_column<Doubles>(file, "replays", "mean");
  const auto sds = whole_column<Doubles>(file, "replays", "sd");
  ASSERT_EQ(means.size(), 5 * 3);
  double precision = 0.25;
  double sum = 3 * precision;
  for (std::size_t step = 0; step <= 4; ++step) {
    EXPECT_NEAR(means[3 * step], sum / precision, 1e-3);
    EXPECT_NEAR(sds[3 * step] * std::sqrt(precision), 1, 4 / std::sqrt(2 * 1024.0));
    sum += readings[step];
    precision += 1;
  }
}

TEST_F(Maps, ReplaysChangeNoMoveAndNoFinalScore) {
  const std::filesystem::path other = folder.path() / "other.h5";
  const std::string query = "query.of=max(heat)";
  run_campaign(lagoon(3, {query, "replays=0"}), file);
  run_campaign(lagoon(3, {query, "replays=5"}), other);
  EXPECT_EQ(ResultsReader(file).table("replays").rows(), 0);
  EXPECT_EQ(whole_column<Texts>(file, "moves", "to"), whole_column<Texts>(other, "moves", "to"));
  EXPECT_EQ(whole_column<Doubles>(file, "trials", "score"),
            whole_column<Doubles>(other, "trials", "score"));
}

TEST_F(Maps, ALargeMapKeepsFewerStepsUnlessAskedAndTooManyAreRefused) {
  const ReplayPlan plan = lagoon(100, {"scenario.moves=1000"}).cases[0].replays;
  EXPECT_EQ(plan.trials, 3);
  EXPECT_EQ(plan.stride, 40);
  const ReplayPlan large = lagoon(400, {"scenario.moves=1000"}).cases[0].replays;
  EXPECT_EQ(large.trials, 1);
  EXPECT_EQ(large.stride, 91);  // 12 snapshots of 159,999 sites fit.
  EXPECT_REFUSED(lagoon(100, {"scenario.moves=1000", "replays=5"}), "at most 4 here");
}

TEST_F(Maps, APageThinsARasterTooLargeForIt) {
  const auto enlarge = [](Scenario& scenario) {
    Raster& raster = scenario.map->layers[1].raster;
    raster.columns = 600;
    raster.values.resize(raster.columns * raster.columns, 1);
  };
  run_campaign(lagoon(3, {}, enlarge), file);
  const std::string page = page_html(results_page(ResultsReader(file), "lagoon"));
  EXPECT_THAT(page, HasSubstr(R"("columns":256)"));
  EXPECT_THAT(page, HasSubstr(R"(data-name="replay")"));
  EXPECT_LT(page.size(), 4'000'000);
}

}  // namespace
}  // namespace sonde
