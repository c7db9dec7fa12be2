#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/files.h"
#include "support/studies.h"

namespace sonde {
namespace {

using testing::mean_score;
using testing::play;
using testing::study_of;

/// From S, roads lead to the exit X through A (SA, AX) or through B (SB, BX). SA is open in 90% of
/// fires but AX in 40%; SB and BX are open together in 50%.
class TwoWaysOut : public ::testing::Test {
 protected:
  TwoWaysOut() {
    folder_.write("nodes.csv", "id,x,y,exit\nS,0,0,0\nA,1,1,0\nB,1,-1,0\nX,2,0,1\n");
    folder_.write("roads.csv", "id,from,to\nSA,S,A\nAX,A,X\nSB,S,B\nBX,B,X\n");
    folder_.write("worlds.csv",
                  "weight,SA,AX,SB,BX\n4,0,0,0,0\n5,0,1,0,0\n1,1,1,0,0\n"
                  "4,0,0,1,1\n5,0,1,1,1\n1,1,1,1,1\n");
  }

  [[nodiscard]] Study study(const std::string& planner, int moves, int trials = 400) const {
    return study_of(fmt::format(R"(
trials = {}
scenario = {{kind = "fire-roads", nodes = "nodes.csv", roads = "roads.csv", start = "S", moves = {}}}
model = {{kind = "table", worlds = "worlds.csv"}}
planner = [{{{}}}])",
                                trials, moves, planner),
                    {}, folder_.path());
  }

 private:
  testing::TemporaryFolder folder_;
};

TEST_F(TwoWaysOut, ExactGivesTheValuesWorkedOutByHand) {
  // Two moves check one way. With four, a blocked SB leaves time to go back and try the other.
  for (const auto& [moves, optimal] : {std::pair{1, 0.0}, {2, 0.5}, {4, 0.5 + 0.5 * 0.4}}) {
    EXPECT_NEAR(*play(study("kind = 'exact'", moves, 1))[0].moves[0].expected, optimal, 1e-12);
  }
}

TEST_F(TwoWaysOut, QdasTakesTheLikelierWayAsPublishedToo) {
  for (const std::string options :
       {"", ", samples = 1, exploration = 1, scale_exploration = false, prefer_new = false"}) {
    const Estimate score =
        mean_score(play(study("kind = 'qdas', rollouts = 200" + options, 2, 200)));
    EXPECT_NEAR(score.mean, 0.5, 3 * score.se);
  }
  EXPECT_DOUBLE_EQ(*play(study("kind = 'qdas'", 2, 1))[0].moves[0].expected, 0.5);
}

TEST_F(TwoWaysOut, InfoMaxReadsTheRoadsWithMostEntropy) {
  // SA and AX hold 0.94 nats between them; SB and BX, which always agree, 0.69.
  const Study loaded = study("kind = 'info-max'", 2, 1);
  const Scenario& scenario = *loaded.cases[0].simulator.problem().scenario;
  EXPECT_EQ(scenario.places[index(play(loaded)[0].moves[0].to)], "A");
}

TEST_F(TwoWaysOut, RandomAndGreedyEarnWhatTheirWalksShould) {
  // Random goes on to X half of the time, and greedy always; either way is as likely.
  for (const auto& [kind, expected] : {std::pair{"random", 0.45 / 2}, {"greedy", 0.45}}) {
    const Estimate score = mean_score(play(study(fmt::format("kind = '{}'", kind), 2, 4000)));
    EXPECT_NEAR(score.mean, expected, 4 * score.se) << kind;
  }
}

TEST(Exact, NeedsAModelThatListsItsWorlds) {
  EXPECT_THAT([] { (void)study_of("scenario.kind = 'fire-roads'\nplanner = [{kind = 'exact'}]"); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("lists its worlds")));
}

TEST(Scorer, StatedConfidenceMatchesHowOftenTheAnswerIsRight) {
  const std::vector<Trial> trials = play(study_of(R"(
trials = 600
scenario = {kind = "fire-roads", start = "P"}
query = {of = 'best_road_to_clear("P")', objective = "probability", top = 1}
planner = [{kind = "random"}])"));
  RunningMean excess;
  for (const Trial& trial : trials) {
    excess.add(*trial.score - (trial.answer == trial.true_answer ? 1 : 0));
  }
  EXPECT_NEAR(excess.estimate().mean, 0, 4 * excess.estimate().se);
}

}  // namespace
}  // namespace sonde
