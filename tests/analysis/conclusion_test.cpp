#include "sonde/analysis/conclusion.h"

#include <gmock/gmock.h>

#include <functional>

#include "sonde/store/writer.h"
#include "support/files.h"

namespace sonde {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using Play = std::function<TrialRow(bool is_a, std::int64_t case_index, std::int64_t trial)>;

/// 100 trials of planners "a" and "b", with a case for each aim.
Summary summary_of(const std::vector<Aim>& aims, const Play& play) {
  const testing::TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "r.h5";
  ResultsWriter writer(file,
                       {.planned_trials = 100,
                        .planners = {"a", "b"},
                        .cases = aims.size(),
                        .score_least = std::vector(aims.size(), 0.0),
                        .score_most = std::vector(aims.size(), 1.0),
                        .aims = aims},
                       {});
  for (std::int64_t trial = 0; trial < 100; ++trial) {
    for (std::int64_t case_index = 0; case_index < std::ssize(aims); ++case_index) {
      for (const bool is_a : {true, false}) {
        TrialRow row = play(is_a, case_index, trial);
        row.mission = {is_a ? "a" : "b", case_index, trial};
        const ErrorRow error{.mission = row.mission};
        writer.append({.trial = row, .errors = {&error, row.ending == "error" ? 1U : 0U}});
      }
    }
  }
  writer.checkpoint();
  return summarise(ResultsReader(file));
}

TrialRow scoring(double score) {
  return {.score = score, .moves = 2, .ending = "moves", .cpu_seconds = 0.004};
}

TEST(Conclusion, NamesTheWinnerItsLeadAndItsCpuTime) {
  const Summary summary = summary_of({{}}, [](bool is_a, auto /*case*/, auto trial) {
    TrialRow row = scoring(trial < (is_a ? 30 : 80) ? 1 : 0);
    row.cpu_seconds *= is_a ? 1 : 3;
    return row;
  });
  EXPECT_THAT(conclusion(summary), AllOf(StartsWith("b beats a by 0.5 (95% interval 0.3"),
                                         HasSubstr("at 6 ms of CPU a move against 2.")));
  EXPECT_EQ(summary.pairs.at(0).losses, 50U);
}

TEST(Conclusion, SaysWhatIsRuledOutAndWhatFailed) {
  const Summary summary = summary_of({{}}, [](bool is_a, auto /*case*/, auto trial) {
    return is_a && trial == 0 ? TrialRow{.ending = "error"} : scoring(1);
  });
  // 1 - 0.025^(1/99)
  EXPECT_EQ(conclusion(summary),
            "No difference in mean score is shown between a and b, with a tie in every trial, and "
            "any above 0.0366 is ruled out; 1 of 100 missions of a ended in an error.");
}

TEST(Conclusion, CountsTheCasesThatEachPlannerWins) {
  const Summary summary = summary_of({{}, {}, {}, {}}, [](bool is_a, auto case_index, auto) {
    return scoring(is_a ? 0.5 : std::array{0.0, 0.1, 0.5, 1.0}.at(case_index));
  });
  EXPECT_THAT(conclusion(summary), AllOf(StartsWith("a wins 2 of 4 cases, by 0.4 to 0.5 in mean"),
                                         HasSubstr("; b wins 1 of 4 cases, by 0.5 in"),
                                         HasSubstr("; in the other no planner is shown")));
}

TEST(Conclusion, UnderUntilNeverTakesGivingUpOrCrashingForSpeed) {
  const Summary summary =
      summary_of({{.until = 0.8, .miss_cost = 9}}, [](bool is_a, auto, auto trial) {
        if (!is_a) {
          return TrialRow{.score = 0.8, .moves = 4, .cost = 4, .ending = "threshold"};
        }
        return trial < 50 ? TrialRow{.score = 1, .moves = 3, .cost = 3, .ending = "threshold"}
                          : TrialRow{.ending = "error"};
      });
  EXPECT_THAT(conclusion(summary),
              AllOf(StartsWith("b beats a by 2 ("), HasSubstr("in mean moves to reach 0.8")));
  EXPECT_THAT(conclusion(summary), HasSubstr("50 of 200 missions missed the threshold"));
  EXPECT_DOUBLE_EQ(summary.planners.at(0).reached.mean, 0.5);
  EXPECT_DOUBLE_EQ(summary.pairs.at(0).merit_difference.mean, 2);
  EXPECT_DOUBLE_EQ(summary.pairs.at(0).difference.mean, 0.2);
}

TEST(Conclusion, UnderBestShareIgnoresTheWorstTrials) {
  const Summary summary = summary_of({{.best_share = 0.2}}, [](bool is_a, auto, auto trial) {
    return scoring(is_a ? (trial < 45 ? 1 : 0) : 0.5);
  });
  EXPECT_LT(summary.pairs.at(0).difference.mean, 0);
  EXPECT_THAT(conclusion(summary),
              AllOf(StartsWith("a beats b by 0.5 "), HasSubstr("over the best 20% of trials")));
}

TEST(Calibration, ComparesAnswersAndIntervalsWithTheTruthWhereThereIsOne) {
  const Summary summary = summary_of({{}}, [](bool is_a, auto, auto trial) {
    const double truth = trial < 20 ? missing : static_cast<double>(trial % 4);
    return is_a ? TrialRow{.answer = 0.0,
                           .confidence = trial % 2 == 0 ? 1 : 0.25,
                           .true_answer = truth}
                : TrialRow{
                      .confidence = 0.9, .answer_low = 1, .answer_high = 3, .true_answer = truth};
  });
  const Calibration& a = summary.planners.at(0).calibration;
  EXPECT_EQ(a.left_out, 20U);
  ASSERT_EQ(a.bins.size(), 2U);
  EXPECT_EQ(a.bins[0].stated, 0.25);
  EXPECT_EQ(a.bins[0].observed.mean, 0);
  EXPECT_EQ(a.bins[1].observed.mean, 0.5);
  EXPECT_EQ(summary.planners.at(1).calibration.intervals.observed.mean, 0.75);
}

}  // namespace
}  // namespace sonde
