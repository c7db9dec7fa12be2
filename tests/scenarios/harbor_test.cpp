#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sonde/analysis/risk_verdict.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

using testing::study_of;

/// A quick mission, with enough error to make the first ledges dangerous.
Study small_harbor(const std::vector<std::string>& changes = {}) {
  return study_of(R"(scenario = {kind = "harbor", moves = 3, step = 100, walk = 4}
                     planner = [{kind = "adaptive"}])",
                  changes);
}

RiskSummary risk_of(const Study& study, std::size_t planner = 0) {
  RiskTally tally;
  for (const Trial& trial : testing::play(study, planner)) {
    EXPECT_EQ(trial.error, "");
    double charged = 0;
    for (const MoveRecord& move : trial.moves) {
      charged += move.risk;
    }
    tally.add({.failed = trial.ending == Ending::failure,
               .score = trial.score.value(),
               .charged = charged});
  }
  return tally.summary({.bound = study.cases.front().simulator.problem().risk->bound}, {}, 0.001);
}

/// The mean is `slope` degrees warmer for each metre west or south.
std::string sloping_model(double slope, double sd) {
  return fmt::format(
      R"(model={{kind = "acygp", attribute = {{name = "temperature", mean = 16, sd = {1}, length = 400}}, edge = [
                 {{from = "east", to = "temperature", weight = {0}}},
                         {{from = "north", to = "temperature", weight = {0}}}]}})",
      -slope, sd);
}

TEST(Harbor, IntervalsAllowForErrorsInPositionThatPersist) {
  const std::vector<Trial> trials =
      testing::play(small_harbor({"trials=600", "scenario.moves=8", "scenario.walk=0.6",
                                  sloping_model(1e-3, 1.118)}),
                    0);
  const auto held = std::ranges::count_if(trials, [](const Trial& trial) {
    const double truth = std::get<double>(trial.true_answer.value());
    return trial.answer_low <= truth && truth <= trial.answer_high;
  });
  EXPECT_NEAR(static_cast<double>(held) / 600, 0.9, 4 * std::sqrt(0.9 * 0.1 / 600));
}

TEST(Harbor, NoPlannerViolatesARandomBound) {
  constexpr std::array queries{
      R"q(query={of = "sum(max(temperature - 12.5, 0) where visited)"})q",
      R"q(query={of = "count(visited and temperature > 16.5)"})q",
      R"q(query={of = "mean(temperature)", objective = "information"})q",
      R"q(query={of = "temperature[\"w6s6\"]", objective = "probability", top = 1})q"};
  constexpr std::array typical_rewards{10.0, 1.0, 0.5, 0.5};
  double used = 0;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    RandomStream random(Key{.low = seed});
    const std::size_t query = seed % queries.size();
    const double chance = 0.01 + 0.1 * random.uniform();
    const std::string bound = random.below(3) == 0
                                  ? fmt::to_string(chance)
                                  : fmt::format("{} * reward", chance / typical_rewards.at(query));
    const Study study = small_harbor(
        {fmt::format("seed={}", seed), "trials=16", queries.at(query),
         "scenario.guard=0.1",  // With so much error, a full guard could admit no first move.
         seed % 8 == 0 ? "scenario.moves=6" : "scenario.moves=3",  // Six call for a beam search.
         fmt::format("scenario.ledge_seed={}", seed), R"(scenario.ledges="all-round")",
         fmt::format("scenario.walk={}", (1 + 3 * random.uniform()) / (seed % 8 == 0 ? 4 : 1)),
         fmt::format(R"(risk.bound="{}")", bound),
         fmt::format(
             R"(planner=[{{kind = "adaptive", rollouts = {0}}}, {{kind = "qdas", rollouts = {0}}},
                                 {{kind = "info-max", rollouts = {0}}}, {{kind = "pomcp", rollouts = {0}}},
                                 {{kind = "greedy"}}, {{kind = "random"}}])",
             seed % 5 == 0 ? 200 : 2)});
    for (std::size_t planner = 0; planner < study.cases.front().planners.size(); ++planner) {
      const RiskSummary risk = risk_of(study, planner);
      EXPECT_NE(risk.verdict, RiskVerdict::violated) << seed << ' ' << planner;
      // So few losses tell little, but the risks charged vary far less.
      EXPECT_LE(risk.charged.mean, risk.allowed.high) << seed << ' ' << planner;
      used = std::max(used, risk.charged.mean / risk.allowed.mean);
    }
  }
  EXPECT_GT(used, 0.3);
}

TEST(Harbor, TheBoundHoldsUnlessTheTruthDriftsMore) {
  std::vector<std::string> changes{"trials=600", "planner.adaptive.rollouts=20", "risk.bound=0.05",
                                   R"(scenario.ledges="all-round")"};
  EXPECT_EQ(risk_of(small_harbor(changes)).verdict, RiskVerdict::holds);
  changes.emplace_back("truth.vehicle.drift_sd=0.4");
  EXPECT_EQ(risk_of(small_harbor(changes)).verdict, RiskVerdict::violated);
}

TEST(Harbor, AStricterBoundKeepsFurtherFromTheLedges) {
  const auto flown = [](double bound) {
    return study_of(R"(trials = 1
                       scenario = {kind = "harbor", moves = 6, step = 100, walk = 1, guard = 0.1}
                       planner = [{kind = "adaptive"}])",
                    {sloping_model(0.01, 0.1), fmt::format("risk.bound={}", bound)});
  };
  const Trial bold = testing::play(flown(0.2)).front();
  const Trial cautious = testing::play(flown(1e-5)).front();
  EXPECT_GT(bold.moves.front().expected, cautious.moves.front().expected);
  EXPECT_LT(risk_of(flown(1e-5)).charged.mean, 1e-5);
}

TEST(Harbor, ABeamOfAnyWidthClimbsAnOpenSlope) {
  const auto expected = [](const std::string& planner) {
    const Study study =
        small_harbor({"trials=1", "scenario.walk=0", "scenario.moves=6",
                      R"(scenario.ledges="none")", sloping_model(0.001, 0.01), planner});
    return testing::play(study).front().moves.front().expected.value();
  };
  // Six diagonal moves, each two thirds of a step west and as far south.
  const double best = 6 * 3.5 + (1 + 2 + 3 + 4 + 5 + 6) * 0.001 * 400 / 3;
  EXPECT_NEAR(expected(R"(planner=[{kind = "adaptive"}])"), best, 1e-4);
  EXPECT_NEAR(expected(R"(planner=[{kind = "adaptive", rollouts = 1}])"), best, 1e-4);
}

TEST(Harbor, RefusesABadStartByName) {
  EXPECT_REFUSED(small_harbor({"scenario.start={x = 700, y = 0}"}),
                 "the 'start', 700, 0, is off the map, which reaches from -600, -600 to 600, 600");
  EXPECT_REFUSED(small_harbor({"scenario.depth=25"}),
                 "the 'start' is on ground: the water there is 22.0 m deep");
  EXPECT_REFUSED(small_harbor({"scenario.clearance=300"}), "within the 'clearance' of 300 m");
  EXPECT_REFUSED(small_harbor({"scenario.start={x = 0, lat = 0}"}), "give the 'start' as");
  EXPECT_REFUSED(small_harbor({"scenario.start={lon = 0, lat = 0}"}), "no place on the globe");
}

TEST(Harbor, ReadsPolygonsInDegrees) {
  const testing::TemporaryFolder folder;
  const auto pier = folder.write("pier.geojson", R"({"type": "Polygon", "coordinates":
      [[[-70.701, 42.24], [-70.699, 42.24], [-70.699, 42.241], [-70.701, 42.241], [-70.701, 42.24]]]})");
  const auto from = [&](const std::string& start) {
    return small_harbor({"scenario.obstacles=" + pier.string(), start});
  };
  const Study study = from("scenario.start={lon = -70.7, lat = 42.2395}");
  const Scenario& scenario = *study.cases.front().simulator.problem().scenario;
  EXPECT_TRUE(scenario.geographic);
  EXPECT_NEAR(scenario.coordinates[index(scenario.start.place)].y, 42.2395, 1e-7);
  Arena arena;
  for (const Move& move : scenario.vehicle->moves(scenario.start, arena)) {
    EXPECT_LT(scenario.coordinates[index(move.to)].y, 42.24);  // The pier blocks the way north.
  }
  EXPECT_REFUSED(from("scenario.start={lon = -70.7, lat = 42.2405}"), "'start' is on an obstacle");
  EXPECT_REFUSED(from("seed=1"), "your own map needs a 'start'");
}

}  // namespace
}  // namespace sonde
