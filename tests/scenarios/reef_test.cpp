#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "sonde/core/file.h"
#include "sonde/scenarios/reef/seabed.h"
#include "sonde/scenarios/reef/starter.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAreArray;

/// 12 by 12 cells of 100 m.
Study coarse_reef(const std::vector<std::string>& changes = {}) {
  return testing::study_of(R"q(scenario = {kind = "reef", moves = 3, step = 300}
                              query = {of = "count(visited)"}
                              planner = [{kind = "random"}])q",
                           changes);
}

const Problem& reef_problem(const Study& study) { return study.cases.front().simulator.problem(); }

Study reef_example(const std::string& name, const std::vector<std::string>& changes) {
  return testing::study_of(read_file(SONDE_STUDIES "/reef-" + name + ".toml", 1), changes,
                           testing::outside_data().value_or("") / "data");
}

/// By the triangle that each site makes with the ends of the move.
std::vector<Site> sites_in_strip(const Domain& domain, Point from, Point to, double width) {
  std::vector<Site> sites;
  const double length = distance(from, to);
  for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
    const double near = distance(from, domain.positions[site]);
    const double far = distance(to, domain.positions[site]);
    const double along = (near * near - far * far + length * length) / (2 * length);
    if (along > 1 && along < length + 1 && near * near - along * along < width * width / 4 + 1) {
      sites.push_back(Site{site});
    }
  }
  return sites;
}

TEST(Reef, AMoveReadsEachCellUnderTheFootprint) {
  for (const double width : {0.0, 150.0, 200.0, 900.0}) {
    const Study study = coarse_reef({fmt::format("scenario.footprint={}", width)});
    const Scenario& scenario = *reef_problem(study).scenario;
    ASSERT_LT(scenario.domain->sites.size(), scenario.places.size());  // Some cells are land.
    Arena arena;
    std::size_t moves = 0;
    for (std::uint32_t from = 0; from < scenario.places.size(); ++from) {
      for (const Move& move :
           scenario.vehicle->moves({.place = Place{from}, .moves_left = 3}, arena)) {
        std::vector<Site> read;
        std::ranges::transform(move.probes, std::back_inserter(read), &Probe::site);
        EXPECT_THAT(read, UnorderedElementsAreArray(
                              sites_in_strip(*scenario.domain, scenario.coordinates[from],
                                             scenario.coordinates[index(move.to)], width)));
        ++moves;
      }
    }
    EXPECT_GT(moves, 200);
  }
}

TEST(Reef, CurrentsCauseLossesThatTheRisksChargedBound) {
  constexpr double trials = 1500;
  const auto losses_and_charges = [&](double current) {
    std::pair<double, double> sums;
    for (const Trial& trial : testing::play(coarse_reef(
             {fmt::format("trials={}", trials), fmt::format("scenario.drift_sd={}", current),
              "scenario.walk=0", "scenario.guard=0", "risk.bound=0.3"}))) {
      sums.first += trial.ending == Ending::failure ? 1 : 0;
      sums.second += trial.risk();
    }
    return sums;
  };
  EXPECT_EQ(losses_and_charges(0).first, 0);
  const auto [losses, charges] = losses_and_charges(0.06);
  EXPECT_GT(losses, 0.02 * trials);
  EXPECT_LT(losses, charges + 3 * std::sqrt(charges));
}

TEST(Reef, ASlopeOverTheLimitIsAWall) {
  const Raster ledge{.step = {10, -20}, .columns = 3, .values = {-30, -21, -10, -49, -21, -10}};
  EXPECT_THAT(with_walls_raised(ledge, 45).values, ElementsAre(-30, 0, 0, 0, 0, 0));
  EXPECT_THAT(with_walls_raised(ledge, 90).values, ledge.values);
}

TEST(Reef, EverySeedHasItsOwnSeabedAndOpenWaterAtTheStart) {
  EXPECT_EQ(fringing_reef(Key{.low = 1}), fringing_reef(Key{.low = 1}));
  EXPECT_NE(fringing_reef(Key{.low = 1}), fringing_reef(Key{.low = 2}));
  for (int seed = 2; seed < 6; ++seed) {
    EXPECT_NO_THROW(std::ignore = coarse_reef({fmt::format("scenario.seed={}", seed)}));
  }
}

TEST(Reef, TheStarterBeginsOnTheReefThatItAsksAbout) {
  const Study study = testing::study_of(std::string(reef_starter));
  const Scenario& scenario = *reef_problem(study).scenario;
  const Domain& domain = *scenario.domain;
  const auto& depths = std::get<std::vector<double>>(domain.columns.front().values);
  EXPECT_LT(depths[domain.sites.index(scenario.places[index(scenario.start.place)], {})], 20);
}

TEST(Reef, SitesAndPlacesDoNotDependOnTheVehicle) {
  const Study first = coarse_reef();
  const Study second = coarse_reef({"scenario.start={x = 110, y = 330}", "scenario.moves=1"});
  const Scenario& a = *reef_problem(first).scenario;
  const Scenario& b = *reef_problem(second).scenario;
  EXPECT_EQ(a.domain->positions, b.domain->positions);
  EXPECT_EQ(a.coordinates, b.coordinates);
  EXPECT_EQ(b.coordinates[index(b.start.place)], (Point{75, 375}));
}

TEST(Reef, CoverAndBleachingFallWithDepthAndTheSpeciesRises) {
  const Study study =
      coarse_reef({R"(scenario.sensor=[{attribute = "cover"}, {attribute = "bleached"},
                                                       {attribute = "species"}])"});
  const Belief& prior = *reef_problem(study).prior;
  const auto& depths = std::get<std::vector<double>>(prior.domain()->columns.front().values);
  const double mean_depth =
      std::reduce(depths.begin(), depths.end()) / static_cast<double>(depths.size());
  constexpr std::size_t worlds = 1024;
  const auto bank = prior.draw(worlds, Key{});
  const auto trend = [&](Attribute attribute) {
    double sum = 0;
    for (std::uint32_t site = 0; site < depths.size(); ++site) {
      for (std::size_t world = 0; world < worlds; ++world) {
        sum += (depths[site] - mean_depth) * bank->value({attribute, Site{site}}, world);
      }
    }
    return sum;
  };
  EXPECT_LT(trend(Attribute{0}), 0);
  EXPECT_LT(trend(Attribute{1}), 0);
  EXPECT_GT(trend(Attribute{2}), 0);
}

TEST(Reef, RefusesWhatItCannotFlyByName) {
  EXPECT_REFUSED(coarse_reef({"scenario.start={x = -720, y = 0}", "scenario.shallowest=20"}),
                 "the cell that holds the 'start' is on ground");
  EXPECT_REFUSED(coarse_reef({"scenario.steepest=0.01"}), "at a slope over the 'steepest'");
  EXPECT_REFUSED(coarse_reef({"scenario.step=1"}), "take a longer 'step'");
  EXPECT_REFUSED(coarse_reef({R"(scenario.sensor={attribute = "fish"})"}), "[model]");
}

TEST(Reef, TheThesissQueriesRun) {
  for (const char* name : {"cover", "species", "health"}) {
    const Study study = reef_example(name, {"trials=1", "scenario.step=300", "scenario.moves=1"});
    const Trial trial = testing::play(study).front();
    EXPECT_EQ(trial.error, "") << name;
    EXPECT_GE(trial.readings.size(), 2) << name;
  }
}

TEST(Reef, TheMedesIslandsAreLandAmongTheSites) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const Study study = reef_example("medes", {"trials=1", "scenario.moves=3"});
  const Scenario& scenario = *reef_problem(study).scenario;
  EXPECT_NEAR(scenario.coordinates[index(scenario.start.place)].x, 3.219, 0.001);
  // The islands cover about 22 hectares, and a cell a quarter of one.
  EXPECT_NEAR(static_cast<double>(scenario.places.size() - scenario.domain->sites.size()), 88, 12);
  EXPECT_GT(testing::play(study).front().score, 0);
}

TEST(Reef, MauiNuisReplayHasTheSurveysMeanAsItsTruth) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const Trial trial = testing::play(reef_example("maui", {"trials=1"}), 3).front();
  EXPECT_NEAR(std::get<double>(trial.true_answer.value()), 15.72, 0.01);
}

}  // namespace
}  // namespace sonde
