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

/// How much more often the claim is true than it says.
Estimate excess_truth(const std::vector<Trial>& trials) {
  RunningMean gap;
  for (const Trial& trial : trials) {
    bool right = trial.answer == trial.true_answer;
    if (trial.answer_low) {
      const double truth = std::get<double>(trial.true_answer.value());
      right = *trial.answer_low <= truth && truth <= trial.answer_high.value();
    }
    gap.add((right ? 1 : 0) - trial.confidence.value());
  }
  return gap.estimate();
}

TEST(Scorer, AClaimIsTrueAsOftenAsItsConfidenceSays) {
  for (const auto& [of, continuous] : {std::pair{"any(seep and x < 2)", false},
                                       {"count(seep)", false},
                                       {"argmax(heat)", false},
                                       {"max(heat)", true},
                                       {"max(max(heat), 1)", true},
                                       {"mean(heat)", true}}) {
    const std::vector<Trial> trials = testing::play(on_acygp(fmt::format("of = '{}'", of), 500));
    EXPECT_EQ(trials[0].answer_low.has_value(), continuous) << of;
    const Estimate gap = excess_truth(trials);
    EXPECT_NEAR(gap.mean, 0, 4 * gap.se) << of;
  }
  const Estimate gap = excess_truth(testing::play(
      testing::SmallSurvey().study("of = 'count(seep)'", "kind = 'random'", 4000), 1));
  EXPECT_NEAR(gap.mean, 0, 4 * gap.se);
}

TEST(Scorer, ConfidenceInOneOfManyEqualAnswersIsNotTheLuckiestShare) {
  const testing::TemporaryFolder folder;
  std::string sites = "x,y\n";
  for (int site = 0; site < 50; ++site) {
    sites += fmt::format("{},0\n", 100 * site);
  }
  folder.write("sites.csv", sites);
  const Study study = testing::study_of(R"(
      scenario = {kind = "survey", sites = "sites.csv", sensor = [{attribute = "heat", noise = 1}]}
      model = {kind = "acygp", attribute = [{name = "heat", mean = 0, sd = 1, length = 1}]}
      query = {of = 'argmax(heat)'})",
                                        {}, folder.path());
  const Problem& problem = study.cases[0].simulator.problem();
  const Scorer scorer(problem.query, problem.prior);
  RunningMean confidence;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    confidence.add(scorer.judge(*problem.prior, {}, Key{.low = seed}).claim.confidence.value());
  }
  EXPECT_NEAR(confidence.estimate().mean, 1.0 / 50, 4 * confidence.estimate().se);
}

TEST(Scorer, ALinearAnswerHasItsNormalInterval) {
  const Trial trial =
      testing::play(on_acygp(R"(of = 'heat["far"]')", 1, "kind = 'route', route = ['far']"))[0];
  const double sd = std::sqrt(1 / (1 + 1 / 0.25));
  EXPECT_NEAR(trial.answer_high.value() - trial.answer_low.value(), 2 * 1.644854 * sd, 1e-4);
  EXPECT_NEAR(trial.confidence.value(), 0.9, 1e-12);
}

TEST(Scorer, AStepScoresOnAverageWhatAMissionEndingThereWould) {
  for (const std::string_view query :
       {"of = 'count(seep and visited)'", "of = 'count(seep)', objective = 'probability'",
        "of = 'argmax(heat)', objective = 'probability', top = 1", "of = 'count(seep)'",
        "of = 'max(heat)'", "of = 'mean(heat)'", "of = 'seep'"}) {
    const auto whole = testing::play(on_acygp(query, 100, "kind = 'route', route = ['b', 'far']"));
    const auto cut = testing::play(on_acygp(query, 100, "kind = 'route', route = ['b']"));
    RunningMean gap;
    for (std::size_t trial = 0; trial < whole.size(); ++trial) {
      gap.add(whole[trial].moves.at(0).score.value() - cut[trial].score.value());
      EXPECT_EQ(whole[trial].moves.at(1).score, whole[trial].score);
      EXPECT_EQ(whole[trial].start_score.value(), whole[0].start_score);
    }
    EXPECT_NEAR(gap.estimate().mean, 0, 4 * gap.estimate().se + 1e-12) << query;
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

TEST(Scorer, ALearningModelGainsAlmostNothingFromAnUnrelatedAttribute) {
  const testing::TemporaryFolder folder;
  folder.write("sites.csv", "x,y\n0,0\n1,0\n2,0\n1000,0\n");
  const Study study = testing::study_of(R"toml(
      trials = 100
      scenario = {kind = "survey", sites = "sites.csv", moves = 3, sensor.attribute = "mound"}
      query.of = "count(seep)"
      planner = [{kind = "random"}]
      [model]
      kind = "acygp"
      other_edges = false
      particles = 256
      attribute = [{name = "seep", type = "binary"}, {name = "mound", type = "binary"}])toml",
                                        {}, folder.path());
  RunningMean score;
  for (const Trial& trial : testing::play(study)) {
    score.add(trial.score.value());
  }
  EXPECT_LT(score.estimate().mean + 4 * score.estimate().se, 0.01);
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
