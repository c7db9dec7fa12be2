#include "sonde/campaign/campaign.h"

#include <gmock/gmock.h>

#include <thread>

#include "sonde/analysis/summary.h"
#include "sonde/app/built_in.h"
#include "support/files.h"
#include "support/results.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;
using testing::whole_column;

/// Stops at once, after doing whatever a test asks.
class Scripted final : public Planner {
 public:
  using Script = std::function<void(const Situation&, Key)>;

  explicit Scripted(Script script) : script_(std::move(script)) {}

  Decision decide(const Situation& situation, Key key) override {
    script_(situation, key);
    return {};
  }

 private:
  Script script_;
};

class Campaign : public ::testing::Test {
 protected:
  void SetUp() override {
    folder.write("nodes.csv", "id,x,y,exit\na,0,0,0\nb,3,4,0\nc,-3,4,1\n");
    folder.write("roads.csv", "id,from,to\nab,a,b\nbc,b,c\nac,a,c\n");
    folder.write("worlds.csv", "ab,bc,ac\n0,0,0\n0,0,1\n1,0,0\n1,1,1\n");
    study = load_study(folder.write("study.toml", R"toml(
      trials = 100
      seed = 9
      scenario = {kind = "fire-roads", nodes = "nodes.csv", roads = "roads.csv", start = "a"}
      model = {kind = "table", worlds = "worlds.csv"}
      query = {of = 'escape_confirmed("a")'}
      planner = [{kind = "random", name = "first"}, {kind = "random", name = "second"}]
      sweep = {"scenario.moves" = [2, 3]})toml"),
                       built_in_registry());
  }

  void add_planner(const Scripted::Script& script) {
    for (Case& one : study.cases) {
      one.planners.push_back({"scripted", [=] { return std::make_unique<Scripted>(script); }});
    }
  }

  /// The places that the second planner reached in the second case of a trial.
  [[nodiscard]] Texts stored_route(std::int64_t wanted) const {
    const auto planner = whole_column<Texts>(file, "moves", "planner");
    const auto case_index = whole_column<Integers>(file, "moves", "case");
    const auto trial = whole_column<Integers>(file, "moves", "trial");
    const auto to = whole_column<Texts>(file, "moves", "to");
    Texts route;
    for (std::size_t row = 0; row < to.size(); ++row) {
      if (planner[row] == "second" && case_index[row] == 1 && trial[row] == wanted) {
        route.push_back(to[row]);
      }
    }
    return route;
  }

  testing::TemporaryFolder folder;
  std::filesystem::path file = folder.path() / "r.h5";
  Study study;
};

TEST_F(Campaign, OrdersRowsByTrialThenCaseThenPlanner) {
  study.trials = 2;
  EXPECT_TRUE(run_campaign(study, file).complete());
  EXPECT_THAT(whole_column<Integers>(file, "trials", "trial"), ElementsAre(0, 0, 0, 0, 1, 1, 1, 1));
  EXPECT_THAT(whole_column<Integers>(file, "trials", "case"), ElementsAre(0, 0, 1, 1, 0, 0, 1, 1));
  EXPECT_THAT(whole_column<Integers>(file, "trials", "moves"), ElementsAre(2, 2, 3, 3, 2, 2, 3, 3));
  EXPECT_EQ(whole_column<Texts>(file, "trials", "planner")[5], "second");
}

TEST_F(Campaign, ATrialIsTheSameAloneAndInACampaignOfAnyLength) {
  const Case& played = study.cases[1];
  const auto route_alone = [&](std::uint64_t trial) {
    const Trial alone = played.simulator.run(played.planners[1].make, {.seed = 9, .trial = trial});
    Texts route;
    for (const MoveRecord& move : alone.moves) {
      route.push_back(played.simulator.problem().scenario->places[index(move.to)]);
    }
    return route;
  };
  run_campaign(study, file);
  EXPECT_EQ(stored_route(37), route_alone(37));

  study.trials = 200;
  const Progress extension = run_campaign(study, file, {.if_exists = IfExists::resume});
  EXPECT_EQ(extension.resumed, 400U);
  EXPECT_EQ(extension.done, 800U);
  for (const int trial : {37, 99, 100, 137, 199}) {
    EXPECT_EQ(stored_route(trial), route_alone(trial));
  }
}

TEST_F(Campaign, AskingForFewerTrialsLosesNothing) {
  run_campaign(study, file);
  study.trials = 10;
  EXPECT_TRUE(run_campaign(study, file, {.if_exists = IfExists::resume}).complete());
  const Summary summary = summarise(ResultsReader(file));
  EXPECT_EQ(summary.files.front().finished_trials, 100U);
  EXPECT_EQ(summary.files.front().header.planned_trials, 100U);
}

TEST_F(Campaign, RecordsAPlannerThatThrowsAndGoesOn) {
  std::atomic<std::uint64_t> thrown = 0;
  add_planner([&](const Situation& /*situation*/, Key key) {
    if (RandomStream(key).below(4) == 0) {
      ++thrown;
      throw std::runtime_error("out of ideas");
    }
  });
  EXPECT_TRUE(run_campaign(study, file).complete());

  ASSERT_GT(thrown, 0U);
  EXPECT_EQ(whole_column<Texts>(file, "errors", "planner"), Texts(thrown, "scripted"));
  EXPECT_EQ(whole_column<Texts>(file, "errors", "cause"), Texts(thrown, "out of ideas"));
  EXPECT_EQ(whole_column<Integers>(file, "errors", "seed"), Integers(thrown, 9));
  std::uint64_t counted = 0;
  for (const PlannerSummary& planner : summarise(ResultsReader(file)).planners) {
    EXPECT_EQ(planner.trials, 100U);
    EXPECT_EQ(planner.score.count, 100U);
    counted += planner.errors;
  }
  EXPECT_EQ(counted, thrown);
}

TEST_F(Campaign, PublishesFinishedMissionsWhileTheNextRunsAndResumesWithinATrial) {
  std::atomic<bool> stuck = true;
  add_planner([&](const Situation& situation, Key /*key*/) {
    while (stuck) {
      if (*situation.interrupt) {
        throw Interrupted();
      }
      std::this_thread::yield();
    }
  });
  std::atomic<bool> interrupt = false;
  const auto stop_once_published = [&](const Progress& /*progress*/) {
    interrupt = ResultsReader(file).table("trials").rows() == 2;
  };
  const Progress first =
      run_campaign(study, file, {.interrupt = &interrupt, .on_progress = stop_once_published});
  EXPECT_EQ(first.done, 2U);
  EXPECT_FALSE(first.complete());

  stuck = false;
  EXPECT_EQ(run_campaign(study, file, {.if_exists = IfExists::resume}).resumed, 2U);
  const std::filesystem::path unbroken = folder.path() / "unbroken.h5";
  run_campaign(study, unbroken);
  EXPECT_EQ(whole_column<Doubles>(file, "trials", "score"),
            whole_column<Doubles>(unbroken, "trials", "score"));
}

}  // namespace
}  // namespace sonde
