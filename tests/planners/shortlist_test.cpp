#include <fmt/format.h>
#include <gtest/gtest.h>

#include "support/files.h"
#include "support/studies.h"

namespace sonde {
namespace {

/// A mission on a grid of 100 by 100, all of which the first move can reach.
Trial on_a_wide_grid(std::string_view query, std::string_view planner, std::string_view scenario) {
  const testing::TemporaryFolder folder;
  std::string sites = "id,x,y\n";
  for (int at = 0; at < 10'000; ++at) {
    sites += fmt::format("s{},{},{}\n", at, at % 100, at / 100);
  }
  folder.write("sites.csv", sites);
  return testing::play(testing::study_of(fmt::format(R"(
      trials = 1
      model = {{kind = "acygp", attribute = {{name = "t", type = "normal", mean = 0, sd = 1, length = 40}}}}
      query = {{of = "{}"}}
      planner = [{{kind = "{}"}}]
      scenario = {{kind = "survey", sites = "sites.csv", sensor = {{attribute = "t"}}, {}}})",
                                                     query, planner, scenario),
                                         {}, folder.path()))
      .front();
}

TEST(Shortlist, OneReadingOfTheMeanIsNearTheCentre) {
  for (const char* planner : {"adaptive", "qdas", "greedy"}) {
    const Trial trial = on_a_wide_grid("mean(t)", planner, "moves = 1");
    ASSERT_EQ(trial.moves.size(), 1) << planner << trial.error;
    const auto [row, column] = std::div(static_cast<int>(index(trial.moves[0].to)), 100);
    EXPECT_LT(std::hypot(row - 49.5, column - 49.5), 5) << planner;
  }
}

TEST(Shortlist, HoldsTheSiteThatAQueryAsksAbout) {
  const Trial trial = on_a_wide_grid("mean(t where x == 37 and y == 12)", "greedy", "moves = 1");
  ASSERT_EQ(trial.moves.size(), 1) << trial.error;
  EXPECT_EQ(index(trial.moves[0].to), 1237);
}

TEST(Shortlist, LeavesShortMovesAlone) {
  const Trial trial = on_a_wide_grid("mean(t)", "greedy", "moves = 2, range = 1");
  ASSERT_EQ(trial.moves.size(), 2) << trial.error;
  EXPECT_EQ(trial.moves[1].time_s, 1);
}

}  // namespace
}  // namespace sonde
