#include <gmock/gmock.h>

#include "sonde/sim/mission/goal.h"
#include "sonde/sim/query/evaluator.h"
#include "support/small_survey.h"

namespace sonde {
namespace {

using testing::mean_regret;
using testing::play;
using testing::SmallSurvey;

double optimal_value(const Study& study) {
  const Case& only = study.cases[0];
  return *only.simulator.run(only.planners[0].make, {}).moves[0].expected;
}

double reward(const Problem& problem, const Trial& trial) {
  VehicleState end = problem.scenario->start;
  end.moves_left -= trial.moves.size();
  return Goal(problem).reward(end, *trial.score);
}

TEST(Regret, OfExactIsNone) {
  const SmallSurvey survey;
  for (const std::string query : SmallSurvey::queries) {
    for (const std::string share : {"", ", best_share = 0.55"}) {
      for (const Trial& trial : play(survey.study(query + share, "kind = 'random'", 100))) {
        EXPECT_NEAR(trial.metrics.at("regret"), 0, 1e-9) << query << share;
      }
    }
  }
}

TEST(Regret, AveragesToTheOptimalValueLessTheMeanReward) {
  const SmallSurvey survey;
  for (const char* query : SmallSurvey::queries) {
    // The route stops a move early.
    for (const char* planner : {"kind = 'random'", "kind = 'route', route = ['b', 'c']"}) {
      const Study study = survey.study(query, planner, 3000);
      const std::vector<Trial> trials = play(study, 1);
      RunningMean total;
      for (const Trial& trial : trials) {
        total.add(reward(study.cases[0].simulator.problem(), trial) + trial.metrics.at("regret"));
      }
      EXPECT_NEAR(total.estimate().mean, optimal_value(study), 4 * total.estimate().se)
          << query << "; " << planner;
      EXPECT_GT(mean_regret(trials).mean, 4 * total.estimate().se) << query << "; " << planner;
    }
  }
}

TEST(Regret, OfAMissionIsThatOfItsMoves) {
  const SmallSurvey survey;
  for (const Trial& trial : play(survey.study(SmallSurvey::queries[0], "kind = 'random'", 20), 1)) {
    double sum = 0;
    for (const MoveRecord& move : trial.moves) {
      EXPECT_GE(move.metrics.at("regret"), 0);
      sum += move.metrics.at("regret");
    }
    EXPECT_DOUBLE_EQ(trial.metrics.at("regret"), sum);
  }
}

TEST(Regret, UnderABestShareIsAtMostTheShortfall) {
  constexpr double share = 0.55;
  const SmallSurvey survey;
  const Study study = survey.study(
      fmt::format("{}, best_share = {}", SmallSurvey::queries[0], share), "kind = 'random'", 4000);
  const std::vector<Trial> trials = play(study, 1);
  std::vector<Outcome> outcomes(trials.size());
  std::ranges::transform(trials, outcomes.begin(), [&](const Trial& trial) {
    return Outcome{1.0 / static_cast<double>(trials.size()), *trial.score};
  });
  const double shortfall = optimal_value(study) - BestShare(outcomes, share).mean;
  const double error = testing::mean_score(trials).se / share + mean_regret(trials).se;
  EXPECT_LT(mean_regret(trials).mean, shortfall + 4 * error);
  EXPECT_GT(mean_regret(trials).mean, 4 * error);
}

TEST(Regret, IsUnknownWithoutExactOrAfterAnError) {
  const SmallSurvey survey;
  const char* query = SmallSurvey::queries[0];
  const Study without = survey.study(query, "kind = 'random'", 1, {"planner.exact.kind=greedy"});
  EXPECT_TRUE(play(without)[0].metrics.empty());

  const Trial failed =
      survey.study(query, "kind = 'random'", 1)
          .cases[0]
          .simulator.run([]() -> std::unique_ptr<Planner> { throw std::runtime_error("broken"); },
                         {});
  EXPECT_EQ(failed.ending, Ending::error);
  EXPECT_TRUE(failed.metrics.empty());
}

TEST(Exact, LimitsTheStatesOfAllCasesTogether) {
  const SmallSurvey survey;
  const auto load = [&](const std::string& swept) {
    return survey.study(SmallSurvey::queries[0], "kind = 'qdas'", 1,
                        {"planner.exact.states=300", "sweep.planner.qdas.rollouts=" + swept});
  };
  EXPECT_EQ(load("[1]").cases.size(), 1U);
  EXPECT_THAT([&] { (void)load("[1, 2, 3, 4]"); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("cases together")));
}

}  // namespace
}  // namespace sonde
