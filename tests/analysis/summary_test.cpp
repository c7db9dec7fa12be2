#include "sonde/analysis/summary.h"

#include <gmock/gmock.h>

#include <cmath>

#include "sonde/analysis/report/sections.h"
#include "sonde/analysis/summary_json.h"
#include "sonde/analysis/summary_text.h"
#include "sonde/analysis/text_table.h"
#include "sonde/store/writer.h"
#include "support/files.h"

namespace sonde {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(RunningMean, GivesStudentsIntervalFarFromZero) {
  RunningMean mean;
  for (const double value : {1.0, 2.0, missing, 3.0, 4.0, 5.0}) {
    mean.add(1e9 + value);
  }
  const Estimate estimate = mean.estimate();
  EXPECT_EQ(estimate.count, 5U);
  EXPECT_EQ(estimate.mean, 1e9 + 3);
  EXPECT_DOUBLE_EQ(estimate.se, std::sqrt(2.5 / 5));
  EXPECT_NEAR((estimate.high - estimate.mean) / estimate.se, 2.776, 1e-3);  // From t tables.
}

TEST(RunningMean, ClaimsNothingThatTooFewValuesCannotTell) {
  RunningMean mean;
  EXPECT_TRUE(std::isnan(mean.estimate().mean));
  mean.add(7);
  EXPECT_EQ(mean.estimate().mean, 7);
  EXPECT_TRUE(std::isnan(mean.estimate().se));
}

TEST(TextTable, AlignsByCharactersAndDropsEmptyColumns) {
  TextTable table({{"name", TextTable::Align::left}, {"unused"}, {"n"}});
  table.add({"Ærøskøbing", "", "1"});
  table.add({"b", "", "200"});
  EXPECT_EQ(table.text(), "name          n\nÆrøskøbing    1\nb           200\n");
}

/// Planners "a" and "b" take turns at these scores. "b" fails in its second and third trials.
Summary summary_of(const std::vector<double>& scores) {
  const testing::TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "r.h5";
  ResultsWriter writer(file, {.planned_trials = 5, .planners = {"a", "b"}}, {});
  for (std::int64_t row = 0; row < std::ssize(scores); ++row) {
    const MissionId id{.planner = row % 2 == 0 ? "a" : "b", .trial = row / 2};
    const bool failed = row == 3 || row == 5;
    const ErrorRow error{.mission = id, .cause = "lost \xff"};
    writer.append({.trial = {.mission = id,
                             .score = scores[row],
                             .expected = row % 2 == 0 ? 0.7654321 : missing,
                             .moves = failed ? 1 : 4,
                             .ending = failed ? "error" : "moves",
                             .cpu_seconds = 2,
                             .metrics = {{"regret", row % 2 == 0 ? scores[row] / 8 : missing}}},
                   .errors = {&error, failed ? 1U : 0U}});
  }
  writer.checkpoint();
  return summarise(ResultsReader(file));
}

TEST(Summary, PairsOnlyTrialsThatBothPlannersScored) {
  const Summary summary = summary_of({1, 0, 5, 2, 9, missing, 4, 2, 100});
  EXPECT_EQ(summary.files.front().finished_trials, 4U);
  EXPECT_EQ(summary.planners.at(0).trials, 5U);

  const PlannerSummary& b = summary.planners.at(1);
  EXPECT_EQ(b.trials, 4U);
  EXPECT_EQ(b.errors, 2U);
  EXPECT_EQ(b.unscored(), 1U);
  EXPECT_DOUBLE_EQ(b.score.mean, 4.0 / 3);
  EXPECT_DOUBLE_EQ(b.cpu_seconds_per_move, 8.0 / 10);

  const Estimate difference = summary.pairs.at(0).difference;  // Of 1, 3 and 2.
  EXPECT_EQ(difference.count, 3U);
  EXPECT_DOUBLE_EQ(difference.mean, 2);
  EXPECT_DOUBLE_EQ(difference.se, std::sqrt(1.0 / 3));
}

TEST(Summary, SaysWhatIsUnfinishedOrFailed) {
  const Summary summary = summary_of({1, 0, 5, 2, 9, missing});
  const std::string text = summary_text(summary);
  EXPECT_THAT(text, HasSubstr("Unfinished: 3 of 5 trials"));
  EXPECT_THAT(text, HasSubstr("0.765432"));
  EXPECT_THAT(text, HasSubstr("b: 2 of 3 trials ended in an error"));
  EXPECT_THAT(text, HasSubstr("having no score: 1."));
  EXPECT_THAT(text, HasSubstr("trial 1: lost"));
  EXPECT_THAT(summary_json(summary), HasSubstr(R"("errors": 2)"));
}

TEST(Summary, ShowsRegretOnlyWhereItIsKnown) {
  const Summary summary = summary_of({1, 0, 5, 2});
  EXPECT_DOUBLE_EQ(summary.planners.at(0).regret.mean, 0.375);
  EXPECT_EQ(summary.planners.at(1).regret.count, 0U);
  EXPECT_THAT(summary_text(summary), HasSubstr("0.3750  0.2500"));
  EXPECT_THAT(summary_json(summary), HasSubstr(R"("mean": 0.375)"));
  EXPECT_THAT(summary_text(summary_of({})) + summary_json(summary_of({})),
              Not(HasSubstr("regret")));
}

TEST(Summary, ShowsTheDigitsOfSmallScores) {
  EXPECT_THAT(summary_text(summary_of({3e-7, 1e-7})),
              AllOf(HasSubstr(" 0.0000003000"), HasSubstr(" 0.0000002000")));
}

TEST(Summary, CountsWhatCalibrationLeavesOutEvenIfThatIsAll) {
  const Summary summary = summary_of({1, 0, 5, 2});
  const std::string note = "Calibration leaves out 4 of 4 missions";
  EXPECT_THAT(summary_text(summary), HasSubstr(note));
  EXPECT_THAT(page_html({.sections = {calibration_section(summary)}}), HasSubstr(note));
}

TEST(Summary, OfNoTrialsHasNoNumbers) {
  const Summary summary = summary_of({});
  EXPECT_THAT(summary_text(summary), Not(HasSubstr("nan")));
  EXPECT_THAT(summary_json(summary), HasSubstr(R"("mean": null)"));
}

}  // namespace
}  // namespace sonde
