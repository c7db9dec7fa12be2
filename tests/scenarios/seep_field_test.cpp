#include "sonde/scenarios/seep_field/seep_field.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sonde/app/experiments/seep_prediction.h"
#include "sonde/campaign/study_toml.h"
#include "sonde/scenarios/seep_field/margin.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;

class SeepField : public ::testing::Test {
 protected:
  Scenario make(const std::string& settings) const {
    const ScenarioKind kind = seep_field_scenario();
    return kind.make(Options(kind.options, parse_toml(settings, "s.toml"), folder.path()));
  }

  Scenario with_sites(std::string_view sites, const std::string& settings = "") const {
    folder.write("sites.csv", sites);
    return make("sites = 'sites.csv'\n" + settings);
  }

  /// Each as "site attribute value".
  static std::vector<std::string> earlier_dives(const Scenario& scenario) {
    std::vector<std::string> all;
    all.reserve(scenario.known.size());
    for (const auto& [probe, value] : scenario.known) {
      all.push_back(fmt::format("{} {} {}", scenario.domain->sites[index(probe.site)],
                                scenario.domain->attributes[index(probe.attribute)], *value));
    }
    return all;
  }

  testing::TemporaryFolder folder;
};

TEST_F(SeepField, GeneratesTheThesissStatistics) {
  RunningMean plain_share;
  RunningMean seeping_share;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    double plain = 0;
    double seeping = 0;
    for (const SeepSite& site : Margin(seed).sites(112)) {
      ASSERT_TRUE(site.mound || site.pockmark || site.backscatter);
      ASSERT_FALSE(site.pockmark && site.depth > 500);
      if (site.backscatter && !site.mound && !site.pockmark) {
        ++plain;
        seeping += site.seep ? 1 : 0;
      }
    }
    plain_share.add(plain / 112);
    seeping_share.add(seeping / plain);
  }
  // The thesis's counts are whole, so half a site is as near as they can say.
  EXPECT_NEAR(plain_share.estimate().mean, 11.0 / 33, 0.5 / 33 + 3 * plain_share.estimate().se);
  EXPECT_NEAR(seeping_share.estimate().mean, 8.0 / 11, 3 * seeping_share.estimate().se);
}

TEST_F(SeepField, KnowsOnlyTheSurveyedSeeps) {
  const Scenario scenario = make("count = 33\nsurveyed = 5\nsurveyed_seeps = 2");
  const std::vector<SeepSite> sites = Margin(1).sites(33);
  ASSERT_EQ(scenario.known.size(), 5);
  EXPECT_EQ(std::ranges::count(scenario.known, 1.0, &Reading::value), 2);
  for (const Reading& reading : scenario.known) {
    EXPECT_EQ(reading.value == 1.0, sites[index(reading.probe.site)].seep);
  }
  EXPECT_EQ(std::ranges::count(scenario.domain->columns, "seep", &KnownColumn::name), 0);
}

TEST_F(SeepField, GivesSteepAndGentleGroundTheirRisks) {
  const Scenario scenario = make("steep_risk = 0.1\ngentle_risk = 0.001");
  const std::vector<SeepSite> sites = Margin(1).sites(46);
  Arena arena;
  for (const Move& move : scenario.vehicle->moves(scenario.start, arena)) {
    EXPECT_EQ(move.risk, sites[index(move.to)].steep ? 0.1 : 0.001);
  }
  EXPECT_EQ(scenario.vehicle->dearest().risk, 0.1);
}

TEST_F(SeepField, ReadsEarlierDivesFromATable) {
  EXPECT_THAT(earlier_dives(with_sites("Cruise 7\nID;Lon;Lat;Depth;Mound;Seep\n"
                                       "a;-84,3;9,1;700;yes;yes\nb;-84,2;9,0;900;no;\n")),
              ElementsAre("a seep 1"));
  const Scenario scenario =
      with_sites("id,x,y,depth,mound,seep,surveyed\na,0,0,700,,1,0\nb,1,0,900,1,0,1\n",
                 "sensor = [{attribute = 'seep', flip = 0.25}, {attribute = 'mound'}]");
  EXPECT_THAT(earlier_dives(scenario), ElementsAre("b seep 0", "b mound 1"));
  EXPECT_EQ(scenario.known[0].probe.noise.flip, 0.25);
}

TEST_F(SeepField, NeverGoesBackToACluster) {
  const Scenario scenario =
      with_sites("id,x,y,depth,cluster,risk\na,0,0,1,N,\nb,3,4,1,N,0.1\nc,6,8,1,S,\nd,9,0,1,W,\n",
                 "reenter = false\nstart = 'a'");
  VehicleState state = scenario.start;
  std::vector<std::string> open;
  for (const std::uint32_t next : {1, 2, 3, 3}) {
    Arena arena;
    const std::span<const Move> moves = scenario.vehicle->moves(state, arena);
    open.emplace_back();
    for (const Move& move : moves) {
      open.back() += scenario.places[index(move.to)];
    }
    state = state.after(*std::ranges::find(moves, Place{next}, &Move::to));
  }
  EXPECT_THAT(open, ElementsAre("abcd", "abcd", "cd", "d"));
  EXPECT_EQ(state.risk, 0.1);
  EXPECT_DOUBLE_EQ(state.distance_m, 10 + std::hypot(3, 8));
  EXPECT_FALSE(scenario.vehicle->steady());
}

TEST_F(SeepField, NamesWhatIsWrong) {
  EXPECT_REFUSED(with_sites("x,y\n0,0\n"), "depth");
  EXPECT_REFUSED(with_sites("x,y,depth\n0,0,-700\n"), "sites.csv:2: column 'depth' has '-700'");
  EXPECT_REFUSED(with_sites("x,y,depth,mound\n0,0,1,1\n1,0,1,\n"), ":3: 'mound' is missing");
  EXPECT_REFUSED(with_sites("x,y,depth,seep\n0,0,1,maybe\n"), "'maybe'");
  EXPECT_REFUSED(with_sites("x,y,depth,Seeps\n0,0,1,1\n1,0,1,\n"), R"(columns = {seep = "Seeps"})");
  EXPECT_REFUSED(with_sites("x,y,depth,has mound\n0,0,1,no\n"), "but no 'mound'");
  EXPECT_NO_THROW((void)with_sites("x,y,depth,fault_distance\n0,0,1,250\n"));
  EXPECT_REFUSED(with_sites("x,y,depth,risk\n0,0,1,2\n"), "not a chance");
  EXPECT_REFUSED(with_sites("x,y,depth\n0,0,1\n", "reenter = false"), "cluster");
  std::string scattered = "x,y,depth,cluster\n";
  for (int site = 0; site < 33; ++site) {
    scattered += fmt::format("{0},0,1,{0}\n", site);
  }
  EXPECT_REFUSED(with_sites(scattered, "reenter = false"), ":34: column 'cluster'");
  EXPECT_REFUSED(make("count = 5"), "'surveyed' is 10");
  EXPECT_REFUSED(make("surveyed_seeps = 11"), "more than 'surveyed'");
  EXPECT_REFUSED(make("surveyed = 46\nsurveyed_seeps = 46"), "too few sites with a seep");
  EXPECT_REFUSED(make("start = 's99'"), "s99");
}

/// From the readings alone: every site that could widen the range has been read.
bool settles_the_range(const Trial& trial, const Scenario& scenario,
                       const std::vector<SeepSite>& sites) {
  std::vector<Reading> readings = scenario.known;
  std::ranges::transform(trial.readings, std::back_inserter(readings), &ReadingRecord::reading);
  std::vector<bool> read(sites.size());
  double top = 1e9;
  double bottom = 0;
  for (const auto& [probe, value] : readings) {
    read[index(probe.site)] = true;
    if (value == 1.0) {
      top = std::min(top, sites[index(probe.site)].depth);
      bottom = std::max(bottom, sites[index(probe.site)].depth);
    }
  }
  for (std::size_t site = 0; site < sites.size(); ++site) {
    if (!read[site] && (sites[site].depth < top || sites[site].depth > bottom)) {
      return false;
    }
  }
  return true;
}

TEST_F(SeepField, QdasSettlesTheDepthRangeWhereInfoMaxDoesNot) {
  int by_qdas = 0;
  int by_info_max = 0;
  for (int seed = 1; seed <= 6; ++seed) {
    const std::string settings = fmt::format("seed = {}\n", seed);
    const Study study = testing::study_of(
        "trials = 1\nplanner = [{kind = 'qdas'}, {kind = 'info-max'}]\n"
        "[scenario]\nkind = 'seep-field'\n" +
        settings);
    const auto settles = [&](std::size_t planner) {
      return settles_the_range(testing::play(study, planner)[0], make(settings),
                               Margin(seed).sites(46));
    };
    by_qdas += settles(0) ? 1 : 0;
    by_info_max += settles(1) ? 1 : 0;
  }
  EXPECT_GE(by_qdas, 4);
  EXPECT_LE(by_info_max, 1);
}

TEST_F(SeepField, EdgesHelpToPredictHiddenSeeps) {
  const SeepErrors errors = predict_hidden_seeps(1);
  EXPECT_LT(errors.with_edges, errors.without_edges);
  EXPECT_NEAR(errors.with_edges, errors.true_chances, 0.1);
}

}  // namespace
}  // namespace sonde
