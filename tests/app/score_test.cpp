#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <regex>
#include <sstream>

#include "sonde/app/built_in.h"
#include "sonde/app/command_line.h"
#include "support/files.h"

namespace sonde {
namespace {

using ::testing::HasSubstr;

double entropy(double chance) {
  return -chance * std::log(chance) - (1 - chance) * std::log(1 - chance);
}

/// Three sites in a row, whose seeps are fair coins.
class Score : public ::testing::Test {
 protected:
  Score() {
    folder.write("sites.csv", "id,x,y\na,0,0\nb,1,0\n\"c, far\",2,0\n");
    folder.write("worlds.csv",
                 "a,b,\"c, far\"\n0,0,0\n0,0,1\n0,1,0\n0,1,1\n1,0,0\n1,0,1\n1,1,0\n1,1,1\n");
    folder.write("s.toml", R"(model = {kind = "table", worlds = "worlds.csv"}
        planner = {kind = "exact", states = 1}
        [scenario]
        kind = "survey"
        sites = "sites.csv"
        range = 1
        moves = 1
        sensor = {attribute = "seep"})");
  }

  int score(const std::string& route, const std::vector<std::string>& changes = {},
            bool json = true) {
    std::vector<std::string> words{"score", folder.path() / "s.toml", "--route", route};
    for (const std::string& change : changes) {
      words.insert(words.end(), {"--set", change});
    }
    if (json) {
      words.emplace_back("--json");
    }
    out.str("");
    err.str("");
    return run_command_line(words, {.registry = built_in_registry(), .out = out, .err = err});
  }

  /// Every number under a key of the JSON that was printed.
  std::vector<double> all(const std::string& key) const {
    const std::string text = out.str();
    const std::regex pattern('"' + key + "\": ([^,\n]+)");
    std::vector<double> numbers;
    for (std::sregex_iterator match(text.begin(), text.end(), pattern), end; match != end;
         ++match) {
      numbers.push_back(std::stod((*match)[1]));
    }
    return numbers;
  }

  double printed(const std::string& key) const { return all(key).at(0); }

  std::ostringstream out;
  std::ostringstream err;
  testing::TemporaryFolder folder;
};

TEST_F(Score, IsExactForATableWhateverThePlannersAndMoves) {
  ASSERT_EQ(score("a, b,b,a,b,\"c, far\""), 0) << err.str();
  EXPECT_NEAR(printed("objective"), std::log(8), 1e-12);
  EXPECT_EQ(printed("se"), 0);
  EXPECT_EQ(printed("risk"), 0);

  ASSERT_EQ(score("a,a,b", {"query.of=count(seep and visited)"}, false), 0) << err.str();
  EXPECT_THAT(out.str(), ::testing::ContainsRegex("objective.*\n.* 1 +0 +0 +expected value"));
}

TEST_F(Score, CountsEachRepeatOfANoisyReading) {
  ASSERT_EQ(score("a", {"scenario.sensor.flip=0.25"}), 0) << err.str();
  EXPECT_NEAR(printed("objective"), std::log(2) - entropy(0.25), 1e-12);
  // Two readings disagree, and say nothing, with chance 3/8. Otherwise they leave odds of 9 to 1.
  ASSERT_EQ(score("a,a", {"scenario.sensor.flip=0.25"}), 0);
  EXPECT_NEAR(printed("objective"), 0.625 * (std::log(2) - entropy(0.1)), 1e-12);
  EXPECT_EQ(printed("se"), 0);
}

TEST_F(Score, GivesTheErrorOfWhatItSamples) {
  // With an error of 0.5, the nearer of 0 and 1 is right with chance Phi(1).
  ASSERT_EQ(score("a", {"scenario.sensor.noise=0.5", "query.of=seep[\"a\"]",
                        "query.objective=probability", "query.top=1"}),
            0)
      << err.str();
  EXPECT_GT(printed("se"), 0);
  EXPECT_LT(printed("se"), 0.002);
  EXPECT_NEAR(printed("objective"), std::erfc(-1 / std::numbers::sqrt2) / 2, 4 * printed("se"));

  // A field of mean 0 gives each site a seep with chance 1/2.
  ASSERT_EQ(score("a,b", {"query.of=count(seep and visited)",
                          "model={kind = 'acygp', attribute = {name = 'seep', type = 'binary', "
                          "mean = 0, sd = 2, length = 1}}"}),
            0)
      << err.str();
  EXPECT_LT(printed("se"), 0.003);
  EXPECT_NEAR(printed("objective"), 1, 4 * printed("se") + 1e-12);
}

TEST_F(Score, ScoresEachCaseOfASweep) {
  ASSERT_EQ(score("a", {"sweep.scenario.sensor.flip=[0, 0.5]", "sweep.planner.states=[1, 2]"}), 0)
      << err.str();
  EXPECT_THAT(all("objective"),
              ::testing::Pointwise(::testing::DoubleNear(1e-12), std::vector{std::log(2), 0.0}));
  EXPECT_THAT(out.str(), HasSubstr(R"("scenario.sensor.flip": "0.5")"));
}

TEST_F(Score, NamesAMoveThatIsNotPossible) {
  EXPECT_EQ(score("b,a,\"c, far\""), 2);
  EXPECT_THAT(err.str(), HasSubstr("move 3 of the route, from 'a' to 'c, far', is not possible"));
  EXPECT_EQ(score("a,b", {"sweep.scenario.range=[1, 0.5]"}), 2);
  EXPECT_THAT(err.str(), HasSubstr("in the case where scenario.range = 0.5"));
  EXPECT_EQ(score("ship,a", {"scenario.start=ship"}), 2);
  EXPECT_THAT(err.str(), HasSubstr("only the places after the start"));
  EXPECT_EQ(score("A"), 2);
  EXPECT_THAT(err.str(), HasSubstr("did you mean 'a'?"));
  EXPECT_EQ(out.str(), "");
}

TEST_F(Score, KeepsARouteToTheBudgetsAndTheBase) {
  std::vector<std::string> changes{"scenario.start=a", "scenario.moves=4", "mission.distance=2"};
  EXPECT_EQ(score("b,a,b", changes), 2);
  EXPECT_THAT(err.str(), HasSubstr("move 3 of the route, to 'b', goes over a budget"));
  changes.emplace_back("mission.return=true");
  EXPECT_EQ(score("b,\"c, far\"", changes), 2);
  EXPECT_THAT(err.str(), HasSubstr("leaves no way to the base"));
  EXPECT_EQ(score("b", changes), 2);
  EXPECT_THAT(err.str(), HasSubstr("must end at the mission's base, 'a'"));
  EXPECT_EQ(score("b,a", changes), 0);
}

TEST_F(Score, GivesTheRiskOfLinksAndWhetherTheBoundAdmitsIt) {
  folder.write("links.csv", "from,to,risk\nship,a,0.1\na,b,0.2\n");
  folder.write("s.toml", R"toml(model = {kind = "table", worlds = "worlds.csv"}
      query.of = "count(seep and visited)"
      [scenario]
      kind = "survey"
      sites = "sites.csv"
      links = "links.csv"
      start = "ship"
      sensor = {attribute = "seep"})toml");
  ASSERT_EQ(score("a,b", {"risk.bound=0.4 * reward"}), 0) << err.str();
  EXPECT_THAT(all("risk"), ::testing::Pointwise(::testing::DoubleNear(1e-12), {0.28, 0.1, 0.2}));
  EXPECT_NEAR(printed("objective"), 0.9 * 0.5 + 0.72 * 0.5, 1e-12);
  EXPECT_NEAR(printed("objective_if_safe"), 1, 1e-12);
  EXPECT_THAT(out.str(), HasSubstr(R"("admitted": true)"));
  ASSERT_EQ(score("a,b", {"risk.bound=0.3 * reward"}, false), 0) << err.str();
  EXPECT_THAT(out.str(), HasSubstr("allows a risk of 0.243, so it does not admit this route"));

  // The best half earn more, but the bound is read at the mean of all.
  ASSERT_EQ(score("a,b", {"risk.bound=0.3 * reward", "query.best_share=0.5"}), 0) << err.str();
  EXPECT_GT(printed("objective"), 1);
  EXPECT_NEAR(printed("allowed"), 0.243, 1e-12);
  EXPECT_THAT(out.str(), HasSubstr(R"("admitted": false)"));
}

TEST_F(Score, WarnsOfSettingsThatHaveNoEffect) {
  ASSERT_EQ(score("a", {"query.of=any(seep)", "risk.bound=0.1"}), 0) << err.str();
  EXPECT_THAT(err.str(), HasSubstr("[risk] forbids nothing"));

  folder.write("s.toml", R"(scenario = {kind = "harbor", moves = 1})");
  ASSERT_EQ(score("w3n0"), 0) << err.str();
  EXPECT_EQ(err.str(), "");
  ASSERT_EQ(score("w3n0", {"truth.vehicle.drift=[1, 0]"}), 0) << err.str();
  EXPECT_THAT(err.str(), HasSubstr("To simulate those in [truth.vehicle]"));
}

TEST_F(Score, AgreesWithTheWarningsOfRunAndCalibrate) {
  // Both legs lie near the map's edge. Were they independent, their risk would be within the bound.
  const auto route = folder.write("dive.csv", "x,y\n585,0\n585,40\n585,80\n");
  const auto study = folder.write("s.toml", R"(planner = {kind = "route"}
      scenario = {kind = "harbor", ledges = "none", start_sd = 10, waypoints = "dive.csv"})");
  ASSERT_EQ(score(route), 0) << err.str();
  const double risk = all("risk").front();
  const std::string bound = fmt::format("risk.bound={}", 0.999 * risk);
  for (const std::vector<std::string>& words :
       {std::vector<std::string>{"run", study, "--set", bound, "--trials", "2", "--out",
                                 folder.path() / "s.h5"},
        {"calibrate", study, "--set", bound, "--trials", "100", "--search-trials", "100"}}) {
    err.str("");
    EXPECT_EQ(run_command_line(words, {.registry = built_in_registry(), .out = out, .err = err}),
              0);
    EXPECT_THAT(err.str(), HasSubstr(fmt::format("up to {:.3g}, exceeds the bound", risk)));
  }
}

TEST_F(Score, JudgesAFileOfWaypointsWithNoQuery) {
  folder.write("s.toml",
               R"(scenario = {kind = "harbor", ledges = "none", walk = 0, start_sd = 10})");
  // The second leg ends two standard deviations from the map's edge.
  const auto route = folder.write("dive.CSV", "x,y\n0,0\n400,0\n580,0\n");
  ASSERT_EQ(score(route), 0) << err.str();
  const std::vector<double> risks = all("risk");
  ASSERT_EQ(risks.size(), 3);
  const double exact = std::erfc(2 / std::numbers::sqrt2) / 2;
  EXPECT_LT(risks[1], 1e-9);
  EXPECT_GE(risks[0], exact);
  EXPECT_LT(risks[0], 1.5 * exact);

  folder.write("dive.CSV", "x,y\n0,0\n-400,-100\n-100,-400\n-300,-100\n");
  ASSERT_EQ(score(route, {"scenario.ledges=south-west"}, false), 0) << err.str();
  EXPECT_THAT(out.str(), HasSubstr("meets an obstacle"));
}

TEST_F(Score, ChargesAShortRouteTheErrorsOfAMissionsFirstMoves) {
  folder.write("s.toml", R"(scenario = {kind = "harbor", step = 150, walk = 10, moves = 1})");
  ASSERT_EQ(score("w3n0", {"scenario.guard=0"}), 0) << err.str();
  const double alone = printed("risk");
  ASSERT_EQ(score("w3n0", {"scenario.guard=0", "scenario.moves=3"}), 0) << err.str();
  EXPECT_EQ(printed("risk"), alone);
  EXPECT_EQ(score("w3n0,e0n0"), 2);
  EXPECT_THAT(err.str(), HasSubstr("the route has 2 moves, and the mission only 1"));
}

}  // namespace
}  // namespace sonde
