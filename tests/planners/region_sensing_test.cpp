#include "sonde/planners/region_sensing/region_sensing.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "sonde/core/gdal/library.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

Study source_study(std::string_view scenario, std::string_view planner = "kind = 'region-index'",
                   const std::vector<std::string>& overrides = {},
                   const std::filesystem::path& folder = {}) {
  return testing::study_of(
      fmt::format("trials = 1\nscenario = {{kind = 'sources', {}}}\nplanner = [{{{}}}]", scenario,
                  planner),
      overrides, folder);
}

const Belief& source_prior(const Study& study) {
  return *study.cases.front().simulator.problem().prior;
}

const SourceSearch& as_search(const Belief& belief) {
  return dynamic_cast<const SourceSearch&>(belief);
}

double mean_gauge(const std::vector<Trial>& trials, const char* name) {
  RunningMean mean;
  for (const Trial& trial : trials) {
    mean.add(trial.metrics.at(name));
  }
  return mean.estimate().mean;
}

/// The posterior of every set of `count` cells, by its bits, straight from the sensing model.
std::vector<double> posterior_of_sets(const SourceSearch& search, int count,
                                      std::span<const Reading> readings) {
  const SensedGrid& grid = search.grid();
  std::vector<double> chances(std::size_t{1} << grid.cells());
  for (std::uint32_t set = 0; set < chances.size(); ++set) {
    if (std::popcount(set) != count) {
      continue;
    }
    double misfit = 0;
    for (const auto& [probe, value] : readings) {
      const SensedBox& box = grid.boxes[index(probe.site)];
      double signal = 0;
      for (std::uint32_t cell = 0; cell < grid.cells(); ++cell) {
        const bool inside = box.covers(cell % grid.columns, cell / grid.columns);
        const double weight = probe.sum != nullptr ? (*probe.sum)[cell].weight
                                                   : (inside ? 1 / std::sqrt(box.cells()) : 0);
        signal += (set >> cell & 1) * weight * search.strength();
      }
      misfit += std::pow((*value - signal) / probe.noise.sd, 2) / 2;
    }
    chances[set] = std::exp(-misfit);
  }
  const double total = std::reduce(chances.begin(), chances.end());
  std::ranges::transform(chances, chances.begin(), [&](double one) { return one / total; });
  return chances;
}

/// Readings of random regions, and one of `sum`, which this fills.
std::vector<Reading> some_region_readings(const SensedGrid& grid, std::vector<Term>& sum) {
  RandomStream random(Key{1});
  for (std::uint32_t cell = 0; cell < grid.cells(); ++cell) {
    sum.push_back({.site = Site{cell}, .weight = random.normal() / 4});
  }
  std::vector<Reading> readings{{{.noise = {.sd = 1}, .sum = &sum}, 1.0}};
  while (readings.size() < 7) {
    const Site site{static_cast<std::uint32_t>(random.below(grid.boxes.size()))};
    readings.push_back({{.site = site, .noise = {.sd = 0.8}}, 1 + random.normal()});
  }
  return readings;
}

void expect_draws_follow(const Belief& belief, std::span<const double> sets) {
  constexpr std::size_t worlds = 100'000;
  const auto bank = belief.draw(worlds, Key{2});
  std::vector<std::uint32_t> drawn(worlds);
  for (std::uint32_t cell = 0; cell < as_search(belief).grid().cells(); ++cell) {
    const Reals signals = bank->reals(Attribute{}, Site{cell});
    for (std::size_t world = 0; world < worlds; ++world) {
      drawn[world] |= signals[world] > 0 ? 1U << cell : 0;
    }
  }
  std::vector<double> shares(sets.size());
  for (const std::uint32_t set : drawn) {
    shares[set] += 1.0 / worlds;
  }
  for (std::size_t set = 0; set < sets.size(); ++set) {
    // A hundred worlds of the chain count as at least one that is independent.
    EXPECT_NEAR(shares[set], sets[set], 4 * std::sqrt(sets[set] * 100 / worlds) + 1e-4) << set;
  }
}

TEST(RegionSensing, InformationHasTheReferenceValues) {
  EXPECT_NEAR(region_information(0.5, 1), 0.111421, 1e-6);
  EXPECT_NEAR(region_information(0.5, 2), 0.336831, 1e-6);
  EXPECT_NEAR(region_information(0.1, 2), 0.142020, 1e-6);
  EXPECT_NEAR(region_information(0.5, 1e3), std::log(2), 1e-9);
}

TEST(RegionSensing, OneSourceHasTheExactPosteriorAndWorlds) {
  const Study study = source_study("width = 3, height = 4, strength = 2");
  const SourceSearch& search = as_search(source_prior(study));
  std::vector<Term> sum;
  const std::vector<Reading> readings = some_region_readings(search.grid(), sum);
  const std::vector<double> sets = posterior_of_sets(search, 1, readings);
  const auto belief = source_prior(study).given(readings);
  const Enumeration& all = *belief->enumeration();
  for (std::uint32_t cell = 0; cell < 12; ++cell) {
    EXPECT_NEAR(all.cell.weights()[cell] / all.cell.mass(), sets[1U << cell], 1e-12);
    for (std::uint32_t site = 0; const SensedBox& box : search.grid().boxes) {
      EXPECT_FLOAT_EQ(all.bank->reals(Attribute{}, Site{site++})[cell],
                      box.covers(cell % 3, cell / 3) ? 2 / std::sqrt(box.cells()) : 0);
    }
  }
  expect_draws_follow(*belief, sets);
}

TEST(RegionSensing, SeveralSourcesAgreeWithBruteForce) {
  const Study study = source_study("width = 3, height = 3, strength = 2, sources = 3");
  const SourceSearch& search = as_search(source_prior(study));
  expect_draws_follow(source_prior(study), posterior_of_sets(search, 3, {}));
  std::vector<Term> sum;
  const std::vector<Reading> readings = some_region_readings(search.grid(), sum);
  const std::vector<double> sets = posterior_of_sets(search, 3, readings);
  const auto belief = source_prior(study).given(readings);
  expect_draws_follow(*belief, sets);

  std::uint32_t suspected = 0;
  for (const Suspect& suspect : as_search(*belief).suspects()) {
    suspected |= 1U << index(suspect.cell);
  }
  for (const Suspect& suspect : as_search(*belief).suspects()) {
    const std::uint32_t others = suspected ^ 1U << index(suspect.cell);
    for (std::uint32_t cell = 0; cell < 9; ++cell) {
      EXPECT_NEAR(suspect.chances[cell] / suspect.chance(),
                  sets[others | 1U << cell] / sets[suspected], 1e-9);
      EXPECT_LE(suspect.chances[cell], suspect.chance() * (1 + 1e-4));
    }
  }
}

// Either one source is in both regions and one in neither, or each region has its own.
TEST(RegionSensing, DrawsCrossBetweenExplanationsThatNoSingleMoveJoins) {
  const Study study = source_study("width = 8, strength = 40, sources = 2");
  const Names& regions = source_prior(study).domain()->sites;
  const std::vector<Reading> readings{
      {{.site = Site{regions.index("0-3")}, .noise = {.sd = 1}}, 20},
      {{.site = Site{regions.index("2-5")}, .noise = {.sd = 1}}, 20}};
  expect_draws_follow(*source_prior(study).given(readings),
                      posterior_of_sets(as_search(source_prior(study)), 2, readings));
}

TEST(RegionSensing, TheIndexPicksTheMostInformativeRegion) {
  for (const char* field : {"width = 21", "width = 7, height = 5"}) {
    const Study study = source_study(fmt::format("{}, strength = 4, moves = 40", field),
                                     "kind = 'region-index'", {"trials=3", "query.until=0.95"});
    const SensedGrid& grid = as_search(source_prior(study)).grid();
    for (const Trial& trial : testing::play(study)) {
      std::shared_ptr<const Belief> belief = source_prior(study).given({});
      for (const ReadingRecord& record : trial.readings) {
        std::vector<double> gains;
        for (const SensedBox& box : grid.boxes) {
          double chance = 0;
          for (std::uint32_t cell = 0;
               const double one : as_search(*belief).suspects()[0].chances) {
            chance += box.covers(cell % grid.columns, cell / grid.columns) ? one : 0;
            ++cell;
          }
          gains.push_back(region_information(chance, 4 * box.gain()));
        }
        EXPECT_GT(gains[index(record.reading.probe.site)], 0.995 * std::ranges::max(gains));
        belief = belief->given({&record.reading, 1});
      }
    }
  }
}

TEST(RegionSensing, CassHasTheReferenceBudgets) {
  for (const auto& [strength, budget] : {std::pair(4, 1382), {8, 352}, {16, 94}, {32, 36}}) {
    const Study study =
        source_study(fmt::format("width = 1024, strength = {}, moves = 2000", strength),
                     "kind = 'cass', once = true");
    EXPECT_EQ(testing::play(study).front().moves.size(), budget);
  }
}

TEST(RegionSensing, EveryPlannerIsRightAsOftenAsItSays) {
  for (const char* planner : {"region-index", "cass", "point-sensing", "compressive"}) {
    const std::vector<Trial> trials = testing::play(
        source_study("width = 11, height = 5, strength = 8, noise = 2, moves = 2000",
                     fmt::format("kind = '{}'", planner), {"trials=200", "query.until=0.9"}));
    const double said = testing::mean_score(trials).mean;
    EXPECT_GE(said, 0.9) << planner;
    EXPECT_NEAR(mean_gauge(trials, "accuracy"), said, 4 * std::sqrt(said * (1 - said) / 200))
        << planner;
  }
}

TEST(RegionSensing, EveryPlannerFindsSeveralSources) {
  for (const char* planner : {"region-index", "cass", "point-sensing", "compressive"}) {
    const std::vector<Trial> trials =
        testing::play(source_study("width = 11, height = 5, strength = 20, sources = 3, moves = 55",
                                   fmt::format("kind = '{}'", planner), {"trials=10"}));
    EXPECT_GT(mean_gauge(trials, "recall"), 0.9) << planner;
    EXPECT_GT(mean_gauge(trials, "precision"), 0.9) << planner;
  }
}

TEST(RegionSensing, AdaptiveFindsASourceAboutAsSoonAsTheIndex) {
  const auto moves_of = [](const char* planner) {
    RunningMean moves;
    for (const Trial& trial :
         testing::play(source_study("width = 16, strength = 4, moves = 60", planner,
                                    {"trials=100", "query.until=0.95"}))) {
      moves.add(static_cast<double>(trial.moves.size()));
    }
    return moves.estimate();
  };
  const Estimate adaptive = moves_of("kind = 'adaptive'");
  const Estimate index = moves_of("kind = 'region-index'");
  EXPECT_NEAR(adaptive.mean, index.mean, 3 * std::hypot(adaptive.se, index.se));
}

TEST(RegionSensing, SearchesARasterWithGaps) {
  try {
    (void)gdal::library();
  } catch (const InputError& missing) {
    GTEST_SKIP() << missing.what();
  }
  const testing::TemporaryFolder folder;
  folder.write("scene.asc",
               "ncols 4\nnrows 3\nxllcorner 10\nyllcorner 20\ncellsize 2\nNODATA_value -9\n"
               "0 -9 0.2 0\n0 0 0 11\n9 0 -9 0\n");
  const Study study = source_study("raster = 'scene.asc', threshold = 5, moves = 20",
                                   "kind = 'region-index'", {}, folder.path());
  const SourceSearch& search = as_search(source_prior(study));
  EXPECT_EQ(search.grid().open_cells.size(), 10);
  EXPECT_EQ(search.suspects().size(), 2);
  EXPECT_EQ(search.strength(), 10);
  const Site corner{source_prior(study).domain()->sites.index("2-3:0-1")};
  const auto truth = study.cases.front().simulator.truth().worlds->draw(1, Key{});
  EXPECT_FLOAT_EQ(truth->reals(Attribute{}, corner).front(), 11.2 / 2);
  EXPECT_EQ(mean_gauge(testing::play(study), "recall"), 1);
  EXPECT_REFUSED(
      source_study("raster = 'scene.asc', threshold = 50", "kind = 'cass'", {}, folder.path()),
      "0 cells of the raster");

  folder.write("uneven.asc",
               "ncols 4\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
               "0.1 0.1 40 0.1\n0.1 0.1 0.1 0.1\n9 0.1 0.1 0.1\n");
  const Study uneven = source_study("raster = 'uneven.asc', threshold = 5, moves = 12",
                                    "kind = 'point-sensing'", {}, folder.path());
  const Simulator& simulator = uneven.cases.front().simulator;
  EXPECT_EQ(mean_gauge(testing::play(uneven), "recall"), 1);
  Arena arena;
  const Answers found = simulator.problem().query.of->evaluate(
      *simulator.truth().worlds->draw(1, Key{}), as_search(source_prior(uneven)).grid().open_cells,
      arena);
  EXPECT_EQ(std::get<Reals>(found.front()).front(), 2);
}

TEST(RegionSensing, RefusesWhatCannotBeSearched) {
  EXPECT_REFUSED(source_study("moves = 3"), "give either 'width'");
  EXPECT_REFUSED(source_study("width = 1"), "at least two cells");
  EXPECT_REFUSED(source_study("width = 300, height = 300"), "over the limit");
  EXPECT_REFUSED(source_study("width = 4, sources = 4"), "fewer sources than the 4 cells");
  EXPECT_REFUSED(source_study("width = 4, threshold = 1"), "go together");
}

}  // namespace
}  // namespace sonde
