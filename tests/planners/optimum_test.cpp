#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/brute_force.h"
#include "support/studies.h"

namespace sonde {
namespace {

using testing::Prospect;
using testing::TinySurvey;
using History = TinySurvey::History;
using Question = TinySurvey::Question;

/// The plain recursion over every move and outcome.
struct Recursion {
  const TinySurvey& survey;
  const Question& question;
  int moves = 2;
  std::optional<double> until;
  std::string minimise = "moves";

  [[nodiscard]] double cost(double distance) const {
    return minimise == "moves" ? 1 : minimise == "time" ? distance / 2 + 1 : distance;
  }

  [[nodiscard]] double best(const History& history, std::size_t at = 0, int made = 0,
                            double spent = 0) const {
    const double score = survey.score(question, history);
    if (until && score >= *until) {
      return -spent;
    }
    if (made == moves) {
      return until ? -cost(TinySurvey::x.back()) * (moves + 1 - score / *until) : score;
    }
    double most = -std::numeric_limits<double>::infinity();
    for (std::size_t to = 0; to < TinySurvey::sites; ++to) {
      const double paid = spent + cost(std::abs(TinySurvey::x[to] - TinySurvey::x[at]));
      double mean = 0;
      for (const History& next : survey.after(history, to)) {
        mean += next.chance() / history.chance() * best(next, to, made + 1, paid);
      }
      most = std::max(most, mean);
    }
    return most;
  }
};

/// The best mean over `share` of any deterministic policy of two moves.
double best_of_all_policies(const TinySurvey& survey, const Question& question, double share) {
  double most = -std::numeric_limits<double>::infinity();
  for (std::size_t first = 0; first < TinySurvey::sites; ++first) {
    std::vector<std::vector<Prospect>> policies(1);
    for (const History& seen : survey.after(survey.start(), first)) {
      const auto partial = std::exchange(policies, {});
      for (std::size_t second = 0; second < TinySurvey::sites; ++second) {
        std::vector<Prospect> ends;
        for (const History& end : survey.after(seen, second)) {
          ends.push_back({survey.score(question, end), end.chance()});
        }
        for (std::vector<Prospect> policy : partial) {
          policy.insert(policy.end(), ends.begin(), ends.end());
          policies.push_back(std::move(policy));
        }
      }
    }
    for (const std::vector<Prospect>& policy : policies) {
      most = std::max(most, testing::mean_of_best(policy, share));
    }
  }
  return most;
}

/// What the planner expects at the start; 0 if the mission ends there.
double optimum_of(const Study& study) {
  const Case& only = study.cases[0];
  const Trial trial = only.simulator.run(only.planners[0].make, {});
  EXPECT_EQ(trial.error, "");
  return trial.moves.empty() ? 0 : trial.moves[0].expected.value();
}

class Optimum : public ::testing::TestWithParam<std::uint64_t> {
 protected:
  const TinySurvey survey{GetParam()};
};

TEST_P(Optimum, ExactEqualsAPlainRecursion) {
  const int moves = GetParam() < 2 ? 3 : 2;
  for (const Question& question : TinySurvey::questions()) {
    if (question.uses_visited || question.top > 0 || question.kind != Objective::Kind::value) {
      EXPECT_NEAR(optimum_of(survey.study(question, "", moves)),
                  (Recursion{survey, question, moves}.best(survey.start())), 1e-9)
          << question.settings;
    }
  }
}

TEST_P(Optimum, ExactSpendsTheLeastUntilAThreshold) {
  for (const Question& question : TinySurvey::questions()) {
    for (const std::string minimise : {"moves", "time", "energy"}) {
      const Study study =
          survey.study(question, fmt::format("until = 0.6137, minimise = '{}'", minimise), 2);
      EXPECT_NEAR(optimum_of(study),
                  (Recursion{survey, question, 2, 0.6137, minimise}.best(survey.start())), 1e-9)
          << question.settings << "; " << minimise;
    }
  }
}

TEST(BestShare, ExactIsNoWorseThanAnyDeterministicPolicy) {
  for (const std::uint64_t seed : {0, 1, 6, 7}) {  // Those with one sensor.
    const TinySurvey survey(seed);
    for (const Question& question : TinySurvey::questions()) {
      for (const double share : {0.23, 0.8}) {
        const double optimum =
            optimum_of(survey.study(question, fmt::format("best_share = {}", share), 2));
        EXPECT_GE(optimum, best_of_all_policies(survey, question, share) - 1e-9)
            << question.settings << "; seed " << seed << "; share " << share;
      }
    }
  }
}

TEST_P(Optimum, AMissionEndsAsSoonAsItMeetsTheThreshold) {
  constexpr double until = 0.6137;
  std::set<std::size_t> lengths;
  for (const Question& question : TinySurvey::questions()) {
    for (const std::string planner : {"qdas", "exact"}) {
      Study study = survey.study(question, fmt::format("until = {}", until), 2, planner);
      study.trials = 4;
      const bool met_at_once = survey.score(question, survey.start()) >= until;
      for (const Trial& trial : testing::play(study)) {
        EXPECT_EQ(trial.ending, trial.score >= until ? Ending::threshold : Ending::moves)
            << question.settings << "; " << planner << trial.error;
        EXPECT_EQ(trial.moves.empty(), met_at_once) << question.settings;
        if (trial.ending == Ending::threshold) {
          lengths.insert(trial.moves.size());
        }
      }
    }
  }
  EXPECT_EQ(lengths, (std::set<std::size_t>{0, 1, 2}));
}

INSTANTIATE_TEST_SUITE_P(Seeds, Optimum, ::testing::Range<std::uint64_t>(0, 6));

}  // namespace
}  // namespace sonde
