#include "support/brute_force.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "sonde/planners/route_draft.h"
#include "sonde/sim/query/route_score.h"
#include "sonde/sim/query/scorer.h"

namespace sonde {
namespace {

using testing::TinySurvey;
using Route = std::vector<std::size_t>;

/// Without it, a plain value that ignores the route is refused. Fixed routes take no notice of it.
const std::string any_threshold = "until = 1";

double objective_of(const Problem& problem, const Route& route) {
  RouteDraft draft(problem);
  Arena arena;
  for (const std::size_t site : route) {
    const std::span<const Move> moves = problem.scenario->vehicle->moves(draft.state(), arena);
    draft.extend(*std::ranges::find(moves, static_cast<Place>(site), &Move::to));
  }
  const RouteScore score = score_route(*problem.prior, problem.query, draft.probes(), {});
  EXPECT_EQ(score.se, 0);
  return score.objective;
}

class BruteForce : public ::testing::TestWithParam<std::uint64_t> {
 protected:
  /// Its sites may repeat.
  Route random_route(std::size_t moves) {
    Route route(moves);
    std::ranges::generate(route, [&] { return random_.below(TinySurvey::sites); });
    return route;
  }

  const TinySurvey survey{GetParam()};

 private:
  RandomStream random_{Key{.high = 1, .low = GetParam()}};
};

TEST_P(BruteForce, GivesTheObjectiveOfAFixedRoute) {
  for (const auto& question : TinySurvey::questions()) {
    for (const double share : {1.0, 0.37}) {
      const Study study = survey.study(
          question, fmt::format("{}, best_share = {}", any_threshold, share), 3, "random");
      for (std::size_t moves = 0; moves <= 3; ++moves) {
        const Route route = random_route(moves);
        std::vector<testing::Prospect> prospects;
        for (const auto& history : survey.after(route)) {
          prospects.push_back({survey.score(question, history), history.chance()});
        }
        EXPECT_NEAR(objective_of(study.cases[0].simulator.problem(), route),
                    testing::mean_of_best(prospects, share), 1e-9)
            << fmt::format("{}; share {}; route {}", question.settings, share,
                           fmt::join(route, ","));
      }
    }
  }
}

TEST_P(BruteForce, GivesTheScoreOfEachOutcome) {
  for (const auto& question : TinySurvey::questions()) {
    const Study study = survey.study(question, any_threshold, 3, "random");
    const Problem& problem = study.cases[0].simulator.problem();
    const Scorer scorer(problem.query, problem.prior);
    for (const std::size_t moves : {0, 1, 3}) {
      for (const auto& history : survey.after(random_route(moves))) {
        const auto belief = problem.prior->given(history.readings);
        ASSERT_NEAR(scorer.judge(*belief, history.readings, {}).score,
                    survey.score(question, history), 1e-9)
            << question.settings;
      }
    }
  }
}

// Thesis Theorems 1 to 6.
TEST_P(BruteForce, OneMoreReadingNeverLowersAnObjectiveThatIgnoresTheRoute) {
  for (const auto& question : TinySurvey::questions()) {
    if (question.uses_visited) {
      continue;
    }
    for (const double share : {1.0, 0.6}) {
      const Study study = survey.study(
          question, fmt::format("{}, best_share = {}", any_threshold, share), 4, "random");
      const Problem& problem = study.cases[0].simulator.problem();
      Route route;
      double before = objective_of(problem, route);
      for (const std::size_t site : random_route(4)) {
        route.push_back(site);
        const double after = objective_of(problem, route);
        EXPECT_GE(after, before - 1e-9) << question.settings << "; share " << share;
        before = after;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, BruteForce, ::testing::Range<std::uint64_t>(0, 12));

}  // namespace
}  // namespace sonde
