#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include <numeric>
#include <set>
#include <utility>

#include "sonde/planners/adaptive/tours.h"
#include "support/small_survey.h"

namespace sonde {
namespace {

using testing::mean_regret;
using testing::play;
using testing::SmallSurvey;
using testing::study_of;

constexpr const char* ample = "kind = 'adaptive', rollouts = 1_000_000_000_000";

TEST(Adaptive, FindsTheOptimumOfEveryObjectiveAndStopsThere) {
  const SmallSurvey survey;
  for (const char* query : SmallSurvey::queries) {
    for (const char* flip : {"0.1", "0"}) {
      const std::vector<Trial> trials =
          play(survey.study(query, ample, 30, {fmt::format("scenario.sensor.0.flip={}", flip)}), 1);
      EXPECT_LT(mean_regret(trials).mean, 1e-5) << query << ", flip " << flip;
    }
  }
}

TEST(Adaptive, ForecastsTheOptimalValue) {
  const SmallSurvey survey;
  for (const char* query : SmallSurvey::queries) {
    const Study study = survey.study(query, ample, 1);
    EXPECT_NEAR(*play(study, 1)[0].moves[0].expected, *play(study, 0)[0].moves[0].expected, 1e-5)
        << query;
  }
}

TEST(Adaptive, MinimisesTimeWhenAsked) {
  const SmallSurvey survey;
  const Study study = survey.study("of = 'count(seep and visited)', until = 1.2, minimise = 'time'",
                                   ample, 30, {"scenario.range=3", "scenario.dwell=0.3"});
  EXPECT_LT(mean_regret(play(study, 1)).mean, 1e-5);
}

TEST(Adaptive, MeetsAThresholdOfInformationAsSoonUnderABoundThatNeverBinds) {
  const SmallSurvey survey;
  std::string links = "from,to,risk\n";
  for (const char from : std::string_view("abcde")) {
    for (const char to : std::string_view("abcde")) {
      links += fmt::format("{},{},1e-9\n", from, to);
    }
  }
  testing::TemporaryFolder folder;
  folder.write("links.csv", links);
  folder.write("sites.csv", "id\na\nb\nc\nd\ne\n");
  const std::string use = fmt::format(
      "scenario={{kind='survey', sites='{0}/sites.csv', links='{0}/links.csv', start='c', moves=4, "
      "sensor.attribute='seep'}}",
      folder.path().string());
  for (const double until : {0.3, 0.5, 0.7, 0.9}) {
    const Study study = survey.study(fmt::format("of = 'count(seep)', until = {}", until), ample,
                                     30, {use, "risk.bound=0.5"});
    EXPECT_LT(mean_regret(play(study, 1)).mean, 1e-5) << until;
  }
}

TEST(Adaptive, AvoidsVisitsThatLowerTheAnswer) {
  const SmallSurvey survey;
  for (const char* query : {"of = 'all(seep where visited)'", "of = '-count(seep and visited)'",
                            "of = 'count(seep and visited)', within = [1, 1]",
                            "of = 'count(seep and visited)', top = 1",
                            "of = 'count(seep and visited)', objective = 'probability', top = 1"}) {
    EXPECT_LT(mean_regret(play(survey.study(query, ample, 20), 1)).mean, 1e-5) << query;
  }
}

/// A survey of a table's sites s0, s1, ..., with every move allowed.
class AnySite : public ::testing::Test {
 protected:
  /// `row(world, site)` gives each value.
  template <class Row>
  void write(int sites, int worlds, Row row) {
    std::vector<std::string> ids(sites);
    std::ranges::generate(ids, [site = 0]() mutable { return fmt::format("s{}", site++); });
    folder_.write("sites.csv", fmt::format("id\n{}\n", fmt::join(ids, "\n")));
    std::string table = fmt::format("{}\n", fmt::join(ids, ","));
    for (int world = 0; world < worlds; ++world) {
      std::vector<double> values(sites);
      std::ranges::generate(values, [&, site = 0]() mutable { return row(world, site++); });
      table += fmt::format("{}\n", fmt::join(values, ","));
    }
    folder_.write("worlds.csv", table);
  }

  [[nodiscard]] std::vector<Trial> trials(const std::vector<std::string>& settings) const {
    constexpr std::string_view study = R"toml(
trials = 6
model = {kind = "table", worlds = "worlds.csv"}
scenario = {kind = "survey", sites = "sites.csv", moves = 2, sensor = [{attribute = "v"}]})toml";
    return play(study_of(study, settings, folder_.path()));
  }

  RandomStream random{Key{}};

 private:
  testing::TemporaryFolder folder_;
};

TEST_F(AnySite, AdaptiveFindsTwoSitesThatMatterOnlyTogether) {
  write(30, 64, [&](int world, int site) {
    return site < 28 ? world >> (2 + site % 4) & 1 : world >> (site - 28) & 1;
  });
  for (const Trial& trial :
       trials({R"(query.of=v["s28"] != v["s29"])", "query.objective=probability", "query.top=1"})) {
    EXPECT_EQ(trial.score, 1);
  }
}

TEST_F(AnySite, AdaptiveGoesToTheLikeliestOfManySitesThatWouldDo) {
  write(100, 500, [&](int /*world*/, int site) { return site >= 97 || random.uniform() < 0.2; });
  for (const Trial& trial :
       trials({"query.of=count(v and visited)", "query.within=[3, inf]", "scenario.moves=3"})) {
    EXPECT_EQ(trial.score, 1);
  }
}

TEST_F(AnySite, AdaptiveGetsFiniteInformationFromEqualWeights) {
  for (int repeat = 0; repeat < 12; ++repeat) {
    write(7, 20 + repeat, [&](int /*world*/, int /*site*/) { return random.uniform() < 0.4; });
    const auto with = [&](const char* kind) {
      return trials({"query.of=count(v)", "scenario.moves=4", "trials=1",
                     fmt::format("planner=[{{{}}}]", kind)})[0]
          .moves[0]
          .expected;
    };
    EXPECT_NEAR(*with(ample), *with("kind = 'exact'"), 1e-5);
  }
}

TEST_F(AnySite, AdaptiveScoutsWithANoisyRealSensor) {
  // s0 pays nothing, but tells which of s1 to s4 pays 20. Without it the best is s5, which pays 9.
  write(6, 4, [](int world, int site) {
    return site == 0 ? world / 10.0 : site == 5 ? 9 : site == world + 1 ? 20 : -20;
  });
  for (const Trial& trial :
       trials({"query.of=sum(v where visited)", "scenario.sensor.0.noise=0.001"})) {
    EXPECT_GE(trial.score, 20);
  }
}

TEST_F(AnySite, AdaptiveBoundsItsWorkUnderABestShareOfManyNoisyReadings) {
  write(1, 2, [](int world, int /*site*/) { return world; });
  const std::vector<Trial> flown =
      trials({R"(query.of=v["s0"])", "query.objective=probability", "query.best_share=0.9",
              "scenario.sensor.0.flip=0.4", "scenario.moves=40", "trials=1"});
  EXPECT_EQ(flown[0].error, "");
}

/// From the ship, `safe` always yields 5, and `gamble` yields 9 one time in three and otherwise 0.
class SafeOrGamble : public ::testing::Test {
 protected:
  SafeOrGamble() {
    folder_.write("sites.csv", "id\nsafe\ngamble\nafter\n");
    folder_.write("links.csv", "from,to\nship,safe\nship,gamble\nsafe,after\ngamble,after\n");
    folder_.write("worlds.csv", "weight,safe,gamble,after\n1,5,9,0\n2,5,0,0\n");
  }

  [[nodiscard]] std::vector<Trial> trials(double best_share) const {
    constexpr std::string_view study = R"toml(
trials = 30
model = {kind = "table", worlds = "worlds.csv"}
query.of = "sum(ore where visited)"
[scenario]
kind = "survey"
sites = "sites.csv"
links = "links.csv"
start = "ship"
moves = 2
sensor = [{attribute = "ore"}])toml";
    return play(study_of(study, {fmt::format("query.best_share={}", best_share)}, folder_.path()));
  }

 private:
  testing::TemporaryFolder folder_;
};

TEST_F(SafeOrGamble, AdaptiveGamblesOnlyIfItsBestShareIsSmallEnough) {
  // The gamble's best share averages 3 / share, up to 9, which beats 5 below a share of 0.6.
  for (const double share : {1.0, 0.7}) {
    for (const Trial& trial : trials(share)) {
      EXPECT_EQ(trial.score, 5) << share;
    }
  }
  for (const double share : {0.5, 0.3}) {
    for (const Trial& trial : trials(share)) {
      EXPECT_NE(trial.score, 5) << share;
    }
  }
}

TEST_F(SafeOrGamble, AdaptiveGivesUpOutsideItsBestShare) {
  for (const Trial& trial : trials(0.3)) {
    EXPECT_EQ(trial.ending, trial.score == 9 ? Ending::moves : Ending::abandoned);
  }
}

TEST(Adaptive, PooledSearchesAgreeOnASolvedProblem) {
  const SmallSurvey survey;
  const Study study = survey.study(SmallSurvey::queries[3], "kind = 'adaptive', seconds = 1e6", 10);
  EXPECT_LT(mean_regret(play(study, 1)).mean, 1e-5);
}

TEST(Adaptive, StopsWhenItsTreeIsFullWhateverTheBudget) {
  const Study study = study_of(R"toml(
scenario = {kind = "fire-roads", moves = 14}
query.of = "count(blocked)"
planner = [{kind = "adaptive", rollouts = 1_000_000_000_000, worlds = 8192}])toml");
  const Problem& problem = study.cases[0].simulator.problem();
  const Decision decision = study.cases[0].planners[0].make()->decide(
      {*problem.prior, problem.query, *problem.scenario->vehicle, problem.scenario->start}, Key{});
  EXPECT_EQ(decision.route.size(), 1);
}

TEST(Adaptive, FliesAVeryLongMission) {
  const SmallSurvey survey;
  const std::vector<Trial> trials =
      play(survey.study(SmallSurvey::queries[4], "kind = 'adaptive', rollouts = 20", 1,
                        {"planner.exact.kind=random", "scenario.moves=300"}),
           1);
  EXPECT_EQ(trials[0].error, "");
  EXPECT_EQ(trials[0].moves.size(), 300);
}

TEST(Tours, AgreeWithABreadthFirstSearch) {
  const Study study = study_of("scenario = {kind = 'fire-roads', range = 6, moves = 30}");
  const Problem& problem = study.cases[0].simulator.problem();
  const MoveGraph graph(problem);
  Tours tours(graph);
  RandomStream random(Key{});
  Arena arena;
  for (int repeat = 0; repeat < 50; ++repeat) {
    std::vector<std::uint32_t> wanted(graph.probes().size());
    std::iota(wanted.begin(), wanted.end(), 0);
    std::ranges::shuffle(wanted, random);
    wanted.resize(1 + random.below(4));
    const auto start = static_cast<Place>(random.below(graph.places()));

    // States are a place and a flag for each probe still wanted.
    std::set<std::pair<Place, unsigned>> front{{start, (1U << wanted.size()) - 1}};
    int moves = 0;
    for (; std::ranges::none_of(front, [](auto state) { return state.second == 0; }); ++moves) {
      for (const auto& [place, left] : std::exchange(front, {})) {
        for (const Move& move : problem.scenario->vehicle->moves({place, 1}, arena)) {
          const auto taken = move.probes.empty()
                                 ? wanted.end()
                                 : std::ranges::find(wanted, graph.number(move.probes[0]));
          front.emplace(move.to, left & ~(1U << (taken - wanted.begin())));
        }
      }
    }
    EXPECT_EQ(tours.hops(wanted)[index(start)], moves);
  }
}

}  // namespace
}  // namespace sonde
