#include "sonde/sim/query/gaussian/moment_information.h"

#include <gtest/gtest.h>

#include "sonde/sim/query/gaussian/linear_forecaster.h"
#include "support/studies.h"

namespace sonde {
namespace {

TEST(MomentInformation, AgreesWithTheForecaster) {
  const Study study = testing::study_of(R"toml(
      trials = 1
      scenario = {kind = "graph", generate = "roads", size = 60, moves = 15}
      model = {kind = "graph-field", noise = 0.5}
      query.of = "(mean(a), mean(a + 2 * b))"
      planner = [{kind = "sigma-optimal"}])toml");
  const Problem& problem = study.cases.front().simulator.problem();
  const Trial trial = testing::play(study).front();
  std::vector<Reading> readings;
  std::ranges::transform(trial.readings, std::back_inserter(readings), &ReadingRecord::reading);
  Arena arena;
  const auto forecaster = make_linear_forecaster({.belief = problem.prior, .query = problem.query});
  const std::optional<double> quick = information_by_moments(
      problem.query, *problem.prior, *problem.prior->given(readings), readings);
  ASSERT_TRUE(quick);
  // The forecaster adds 4e-5 or more to the variance of each part.
  EXPECT_NEAR(*quick, forecaster->mean(readings, {}, arena), 5e-3);
}

}  // namespace
}  // namespace sonde
