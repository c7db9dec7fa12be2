#include <gtest/gtest.h>

#include "support/small_survey.h"

namespace sonde {
namespace {

using testing::mean_regret;
using testing::play;
using testing::SmallSurvey;

TEST(Pomcp, NearsTheOptimumOfEveryObjective) {
  const SmallSurvey survey;
  for (const char* query : SmallSurvey::queries) {
    // Information from now on only approximates what a mission's score gains, outcome by outcome.
    const bool rough = std::string_view(query).ends_with("'information', until = 0.3");
    const auto regret = [&](std::string_view planner) {
      return mean_regret(play(survey.study(query, planner, 30), 1)).mean;
    };
    EXPECT_LT(regret("kind = 'pomcp', rollouts = 3000, worlds = 8192"),
              regret("kind = 'random'") / (rough ? 2 : 10))
        << query;
  }
}

TEST(Pomcp, PlansForThePlainMeanUnderABestShare) {
  const SmallSurvey survey;
  const auto scores = [&](const std::string& share) {
    const std::string query = SmallSurvey::queries[0] + share;
    return testing::mean_score(play(survey.study(query, "kind = 'pomcp', rollouts = 50", 20), 1));
  };
  EXPECT_EQ(scores(", best_share = 0.3").mean, scores("").mean);
}

TEST(Pomcp, StopsAtTheCeilingOnAMoveThatKeepsIt) {
  // Only staying clear of d keeps the score at 1. The budget could not be spent in years.
  const SmallSurvey survey;
  const Study study =
      survey.study("of = 'not any(visited and x > 2)'",
                   "kind = 'pomcp', rollouts = 1_000_000_000_000_000", 20, {"scenario.moves=1"});
  EXPECT_EQ(testing::mean_score(play(study, 1)).mean, 1);
}

}  // namespace
}  // namespace sonde
