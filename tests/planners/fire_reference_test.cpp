// The planners against values that dynamic programming, written apart from Sonde, gives for the
// thesis's two fire-road problems.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/files.h"
#include "support/small_survey.h"

namespace sonde {
namespace {

using testing::mean_score;
using testing::play;

struct Reference {
  std::string problem;
  int moves;
  double optimal;
  double replanned_route;
  double replanned_entropy;
};

void PrintTo(const Reference& reference, std::ostream* out) {
  *out << reference.problem << reference.moves;
}

Study reference_study(const std::string& problem, int moves, const std::string& planner,
                      int trials) {
  const bool escape = problem == "escape";
  return testing::study_of(
      fmt::format("trials = {}\n"
                  "scenario = {{kind = 'fire-roads', start = '{}', moves = {}}}\n"
                  "model = {{kind = 'table', worlds = '{}-worlds.csv'}}\n"
                  "query = {{{}}}\nplanner = [{{{}}}]\n",
                  trials, escape ? "L" : "P", moves, problem,
                  escape ? R"(of = 'escape_confirmed("L")')"
                         : R"(of = 'best_road_to_clear("P")', objective = "probability", top = 1)",
                  planner),
      {}, *testing::outside_data() / "reference/fire-roads");
}

class FireReference : public ::testing::TestWithParam<Reference> {
 protected:
  void SetUp() override { SKIP_WITHOUT_OUTSIDE_DATA(); }

  static std::vector<Trial> trials_of(const std::string& planner, int trials) {
    return play(reference_study(GetParam().problem, GetParam().moves, planner, trials));
  }

  /// The reference averages over tied moves; other ways of breaking ties differ by up to this.
  static constexpr double ties = 0.03;
};

TEST_P(FireReference, ExactForecastsAndEarnsTheOptimalValue) {
  const std::vector<Trial> trials = trials_of("kind = 'exact'", 2000);
  EXPECT_NEAR(*trials.front().moves.front().expected, GetParam().optimal, 5e-7);
  const Estimate score = mean_score(trials);
  EXPECT_NEAR(score.mean, GetParam().optimal, 4 * score.se);
}

TEST_P(FireReference, AdaptiveLosesAlmostNothing) {
  const Study study = reference_study(GetParam().problem, GetParam().moves,
                                      "kind = 'adaptive', rollouts = 10000}, {kind = 'exact'", 20);
  const Estimate regret = testing::mean_regret(play(study));
  EXPECT_LT(regret.mean, 0.002 + 3 * regret.se);
}

TEST_P(FireReference, QdasNearsTheBestReplannedRoute) {
  const Estimate score = mean_score(trials_of("kind = 'qdas', worlds = 4096", 300));
  EXPECT_NEAR(score.mean, GetParam().replanned_route, 3 * score.se + ties);
}

TEST_P(FireReference, InfoMaxNearsTheBestReplannedRouteForEntropy) {
  const Estimate score = mean_score(trials_of("kind = 'info-max', worlds = 4096", 100));
  EXPECT_NEAR(score.mean, GetParam().replanned_entropy, 3 * score.se + ties);
}

INSTANTIATE_TEST_SUITE_P(Thesis, FireReference,
                         ::testing::Values(Reference{"escape", 4, 0.576750, 0.576750, 0.090810},
                                           Reference{"escape", 5, 0.694890, 0.694890, 0.074116},
                                           Reference{"escape", 6, 0.744708, 0.702663, 0.022024},
                                           Reference{"escape", 8, 0.786098, 0.749966, 0.039912},
                                           Reference{"response", 4, 0.730868, 0.699838, 0.670446},
                                           Reference{"response", 5, 0.844568, 0.844568, 0.788330},
                                           Reference{"response", 6, 0.845086, 0.844680, 0.727144},
                                           Reference{"response", 8, 0.922818, 0.915393, 0.602914}));

TEST(FireResponse, WithNoMovesScoresThePriorsLikeliestAnswer) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  EXPECT_NEAR(*play(reference_study("response", 0, "kind = 'exact'", 1)).front().score, 0.359132,
              5e-7);
}

TEST(Exact, RefusesTheLargeMapWhenTheStudyLoads) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  constexpr std::string_view study = R"(
scenario = {kind = "fire-roads", nodes = "big-nodes.csv", roads = "big-roads.csv", start = "n0", range = 12, moves = 12}
model = {kind = "table", worlds = "big-worlds.csv"}
planner = [{kind = "exact"}])";
  EXPECT_THAT(
      [&] {
        (void)testing::study_of(study, {}, *testing::outside_data() / "reference/fire-roads");
      },
      ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("too large")));
}

TEST(Planners, FindAWayOutOfBolinas) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  constexpr std::string_view study = R"(
trials = 40
scenario = {kind = "fire-roads", nodes = "nodes.csv", roads = "edges.csv", start = 108, exits = [186, 71, 155], range = 300, moves = 20}
model = {kind = "acygp", attribute = [{name = "blocked", mean = -3, sd = 2, length = 1000}]}
planner = [{kind = "qdas"}, {kind = "adaptive"}])";
  const Study loaded =
      testing::study_of(study, {}, *testing::outside_data() / "data/bolinas_roads");
  for (const std::size_t planner : {0, 1}) {
    const Estimate score = mean_score(play(loaded, planner));
    EXPECT_GT(score.mean, 0.5 - 3 * score.se);
  }
}

}  // namespace
}  // namespace sonde
