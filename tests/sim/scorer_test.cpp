#include "sonde/sim/query/scorer.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "sonde/sim/query/evaluator.h"
#include "support/files.h"
#include "support/small_survey.h"
#include "support/studies.h"

namespace sonde {
namespace {

void expect_calibrated(const std::vector<Trial>& trials) {
  RunningMean gap;
  for (const Trial& trial : trials) {
    gap.add(trial.score.value() - (trial.answer == trial.true_answer ? 1 : 0));
  }
  EXPECT_NEAR(gap.estimate().mean, 0, 4 * gap.estimate().se);
}

/// Random missions on four sites, of which `far` says nothing about the others.
Study on_acygp(std::string_view query, int trials, std::string_view planner = "kind = 'random'") {
  const testing::TemporaryFolder folder;
  folder.write("sites.csv", "id,x,y\na,0,0\nb,1,0\nc,2,0\nfar,1000,0\n");
  return testing::study_of(fmt::format(R"(
      trials = {}
      query = {{{}}}
      planner = [{{{}}}]
      [scenario]
      kind = "survey"
      sites = "sites.csv"
      moves = 2
      sensor = [{{attribute = "seep", flip = 0.1}}, {{attribute = "heat", noise = 0.5}}]
      [model]
      kind = "acygp"
      attribute = [{{name = "seep", mean = 0, sd = 2, length = 2}},
                   {{name = "heat", mean = 0, sd = 1, length = 2}}])",
                                       trials, query, planner),
                           {}, folder.path());
}

TEST(Scorer, TheChanceOfTheLikeliestAnswerIsHowOftenItIsRightOnATable) {
  expect_calibrated(testing::play(
      testing::SmallSurvey().study("of = 'count(seep)', objective = 'probability', top = 1",
                                   "kind = 'random'", 4000),
      1));
}

TEST(Scorer, TheChanceOfTheLikeliestAnswerIsHowOftenItIsRightOnDrawnWorlds) {
  for (const std::string_view of : {"count(seep)", "argmax(heat)"}) {
    expect_calibrated(testing::play(
        on_acygp(fmt::format("of = '{}', objective = 'probability', top = 1", of), 1000)));
  }
}

TEST(Scorer, InformationFromIrrelevantReadingsIsSmallAndNeverNegative) {
  for (const std::string_view of :
       {R"(seep["a"])", "count(seep and x < 9)", "max(heat where x < 9)", R"(heat["a"] > 3.719)"}) {
    for (const Trial& trial : testing::play(
             on_acygp(fmt::format("of = '{}'", of), 20, "kind = 'route', route = ['far']"))) {
      EXPECT_GE(trial.score.value(), 0) << of;
      EXPECT_LT(trial.score.value(), 0.05) << of;
    }
  }
}

TEST(Scorer, InformationIsExactlyZeroIfEveryWorldGivesOneAnswer) {
  for (const std::string_view of : {"count(seep) > 9", "max(heat) > 99", "min(max(heat), -99)"}) {
    for (const Trial& trial :
         testing::play(on_acygp(fmt::format("of = '{}'", of), 3, "kind = 'qdas', rollouts = 20"))) {
      EXPECT_EQ(trial.error, "");
      EXPECT_EQ(trial.score, 0) << of;
    }
  }
}

/// The answer is whether `rare` seeps, as it does once in 10,000. `flat` never does.
class RareAnswer : public ::testing::Test {
 protected:
  static Problem make() {
    const testing::TemporaryFolder folder;
    folder.write("sites.csv", "id\nflat\nrare\n");
    folder.write("worlds.csv", "weight,flat,rare\n9999,0,0\n1,0,1\n");
    const Study study = testing::study_of(R"(
      scenario = {kind = "survey", sites = "sites.csv", sensor = [{attribute = "seep"}]}
      model = {kind = "table", worlds = "worlds.csv"}
      query = {of = 'seep["rare"]'})",
                                          {}, folder.path());
    return study.cases[0].simulator.problem();
  }

  const Problem problem = make();
  const std::array<Probe, 2> constant{
      {{.site = Site{0}}, {.site = Site{0}, .noise = {.flip = 0.2}}}};
  const std::array<Probe, 1> telling{{{.site = Site{1}}}};
  const double entropy = -1e-4 * std::log(1e-4) - (1 - 1e-4) * std::log(1 - 1e-4);
};

TEST_F(RareAnswer, AConstantReadingTellsNothingHoweverManyWorldsAreDrawn) {
  for (const std::size_t worlds : {2, 64, 1024, 16'384, 262'144}) {
    for (const bool drawn : {false, true}) {
      Evaluator evaluator(*problem.prior, problem.query, {},
                          {.worlds = worlds, .always_draw = drawn}, Key{.low = worlds});
      EXPECT_EQ(evaluator.score(Outlook::now, {constant.data(), 1}), 0) << worlds;
      EXPECT_NEAR(evaluator.score(Outlook::now, constant), 0, 1e-9) << worlds;
    }
  }
  const Scorer scorer(problem.query, problem.prior);
  for (const Probe& probe : constant) {
    const std::array readings{Reading{probe, 0}};
    EXPECT_NEAR(scorer.judge(*problem.prior->given(readings), readings, {}).score, 0, 1e-15);
  }
}

TEST_F(RareAnswer, ReadingItTellsItsEntropyAndNoMore) {
  EXPECT_NEAR(Evaluator(*problem.prior, problem.query, {}, {}, {}).score(Outlook::now, telling),
              entropy, 1e-12);
  for (const std::size_t worlds : {1024, 16'384}) {
    RunningMean told;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      told.add(Evaluator(*problem.prior, problem.query, {}, {.worlds = worlds, .always_draw = true},
                         Key{.low = seed})
                   .score(Outlook::now, telling));
    }
    EXPECT_LT(told.estimate().mean, entropy + 4 * told.estimate().se) << worlds;
  }
}

}  // namespace
}  // namespace sonde
