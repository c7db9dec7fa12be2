#include "sonde/analysis/risk_verdict.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "sonde/analysis/conclusion.h"
#include "sonde/analysis/looks.h"
#include "sonde/analysis/risk_text.h"
#include "sonde/analysis/summary_csv.h"
#include "sonde/analysis/summary_json.h"
#include "sonde/analysis/summary_text.h"
#include "sonde/core/random.h"
#include "sonde/store/writer.h"
#include "support/files.h"

namespace sonde {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using enum RiskVerdict;
using Draw = std::function<RiskTally::Outcome(RandomStream&)>;

RiskTerms constant(double chance) { return {.bound = {"constant", {0}, {chance}}}; }
RiskTerms linear(double slope) { return {.bound = {"linear", {0, 1 / slope}, {0, 1}}}; }

RiskSummary judged(int trials, int failures, const RiskTerms& terms, int errors = 0) {
  RiskTally tally;
  for (int trial = 0; trial < trials; ++trial) {
    tally.add({.failed = trial < failures, .error = trial >= trials - errors, .score = 2});
  }
  return tally.summary(terms, {}, usual_error_rate);
}

RiskSummary simulated(int trials, const Draw& draw, const RiskTerms& terms, std::uint64_t seed) {
  RandomStream random(Key{.low = seed});
  RiskTally tally;
  for (int trial = 0; trial < trials; ++trial) {
    tally.add(draw(random));
  }
  return tally.summary(terms, {}, usual_error_rate);
}

/// The shares of 400 campaigns that say `holds` and `violated`. At 5%, the standard error is 1.1%.
std::pair<double, double> verdict_shares(int trials, const Draw& draw, const RiskTerms& terms) {
  std::pair<double, double> shares;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const RiskSummary risk = simulated(trials, draw, terms, seed);
    shares.first += risk.verdict == holds ? 1.0 / 400 : 0;
    shares.second += risk.verdict == violated ? 1.0 / 400 : 0;
  }
  return shares;
}

/// One twin in five is lost, with a log-normal weight.
Draw twins_of(double rate, double sigma) {
  return [=](RandomStream& random) -> RiskTally::Outcome {
    const double weight = 5 * rate * std::exp(sigma * random.normal() - sigma * sigma / 2);
    return {.failed = random.uniform() < rate,
            .score = 1,
            .twin_loss = random.uniform() < 0.2 ? weight : 0};
  };
}

TEST(RiskVerdict, WithNoFailuresNeedsAsManyTrialsAsTheClosedFormSays) {
  const RiskSummary few = judged(100, 0, constant(0.001));
  EXPECT_EQ(few.verdict, undecided);
  EXPECT_NEAR(few.counted.high, 1 - std::pow(0.025, 1.0 / 100), 1e-12);
  const double needed = std::log(0.025) / std::log(0.999);
  const auto said = static_cast<double>(few.trials_needed.value_or(0));
  EXPECT_GE(said, needed);
  EXPECT_LE(said, 1.1 * needed);
  EXPECT_EQ(judged(static_cast<int>(said), 0, constant(0.001)).verdict, holds);
  EXPECT_EQ(judged(100, 0, constant(0)).trials_needed, std::nullopt);
}

TEST(RiskVerdict, AllowsForARareMissionWithNoRewardWhenAllScoresAreEqual) {
  const RiskSummary risk = judged(1000, 0, linear(0.01));
  EXPECT_EQ(risk.verdict, holds);
  EXPECT_DOUBLE_EQ(risk.allowed.mean, 0.02);
  EXPECT_NEAR(risk.allowed.low, 0.02 * std::pow(0.025, 1.0 / 1000), 1e-9);
  EXPECT_EQ(judged(1000, 50, linear(0.01)).verdict, violated);
  EXPECT_EQ(judged(1, 0, linear(0.01)).verdict, undecided);
  EXPECT_EQ(judged(0, 0, linear(0.01)).verdict, undecided);
}

TEST(RiskVerdict, DoesNotTakeARewardNotYetMetForAViolation) {
  // The mean reward is 1, which allows 0.03. Three campaigns in four meet no reward at all.
  const Draw draw = [](RandomStream& random) -> RiskTally::Outcome {
    return {.failed = random.uniform() < 0.025, .score = random.uniform() < 0.001 ? 1000.0 : 0.0};
  };
  EXPECT_LE(verdict_shares(300, draw, linear(0.03)).second, 0.05);
  EXPECT_GT(verdict_shares(300, draw, constant(0.001)).second, 0.9);
}

TEST(RiskVerdict, SaysWhatItAssumesOfARewardWithNoLimit) {
  const auto notes = [](double score, ScoreRange range) {
    RiskTally tally;
    for (int trial = 0; trial < 1000; ++trial) {
      tally.add({.failed = trial < 100, .score = score});
    }
    PlannerSummary planner;
    planner.risk = tally.summary(linear(0.01), range, usual_error_rate);
    return risk_notes({&planner, 1});
  };
  using ::testing::ElementsAre;
  EXPECT_THAT(notes(0, {}), ElementsAre(HasSubstr("no trial has earned anything")));
  EXPECT_THAT(notes(1, {}), ElementsAre(HasSubstr("no rare mission earns far more")));
  EXPECT_THAT(notes(0, {0, 1}), ElementsAre());
}

TEST(RiskVerdict, NeverTakesAnErrorForSafeOrForAViolation) {
  EXPECT_EQ(judged(1000, 0, constant(0.02)).verdict, holds);
  const RiskSummary risk = judged(1000, 0, constant(0.02), 100);
  EXPECT_EQ(risk.verdict, undecided);
  EXPECT_GT(risk.counted.high, 0.1);
  EXPECT_EQ(risk.trials_needed, std::nullopt);
}

TEST(RiskVerdict, AtTheBoundaryErrsNoMoreOftenThanItSays) {
  // The reward is skewed, and is lost with the vehicle. Its mean is 0.8, which allows just 0.2.
  const Draw draw = [](RandomStream& random) -> RiskTally::Outcome {
    const bool failed = random.uniform() < 0.2;
    return {.failed = failed, .score = failed ? 0 : -std::log(1 - random.uniform())};
  };
  for (const RiskTerms& terms : {constant(0.2), linear(0.25)}) {
    for (const int trials : {30, 500}) {
      const auto [held, broken] = verdict_shares(trials, draw, terms);
      EXPECT_LE(held, 0.05);
      EXPECT_LE(broken, 0.05);
    }
  }
  EXPECT_GT(verdict_shares(500, draw, linear(0.5)).first, 0.95);
  EXPECT_GT(verdict_shares(500, draw, linear(0.12)).second, 0.95);
}

TEST(RiskVerdict, StaysValidWhenARunStopsAtItsFirstDecision) {
  int wrong = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    RandomStream random(Key{.low = seed});
    RiskTally tally;
    for (std::uint64_t trials = 1; trials <= 2000; ++trials) {
      tally.add({.failed = random.uniform() < 0.2, .score = 1});
      if (trials == next_look(trials) &&
          tally.summary(constant(0.2), {}, error_rate_at(trials, {.precision = 1})).verdict !=
              undecided) {
        ++wrong;
        break;
      }
    }
  }
  EXPECT_LE(wrong, 5);
}

TEST(RiskVerdict, SkewedTwinsErrNoMoreOftenThanItSays) {
  for (const double sigma : {0.0, 1.0, 2.0}) {
    for (const int trials : {200, 2000}) {
      const auto [held, broken] = verdict_shares(trials, twins_of(1e-4, sigma), constant(1e-4));
      EXPECT_LE(held, 0.05) << sigma;
      EXPECT_LE(broken, 0.05) << sigma;
    }
  }
  EXPECT_GT(verdict_shares(2000, twins_of(1e-4, 1), constant(3e-4)).first, 0.95);
}

TEST(RiskVerdict, SetsAsideTwinsThatAreFewOrDisagreeWithTheCount) {
  const RiskSummary few = simulated(60, twins_of(1e-9, 0), constant(1e-4), 0);
  EXPECT_FALSE(few.uses_twins);
  EXPECT_EQ(few.verdict, undecided);

  const Draw misleading = [](RandomStream& random) -> RiskTally::Outcome {
    return {.failed = random.uniform() < 0.05, .score = 1, .twin_loss = 1e-6 * random.uniform()};
  };
  EXPECT_EQ(simulated(1000, misleading, constant(1e-4), 0).verdict, violated);
}

/// Of 200 trials, "bold" loses 40 vehicles and "shy" none.
Summary summary_under(const RiskTerms& terms) {
  const testing::TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "r.h5";
  ResultsWriter writer(file, {.planned_trials = 200, .planners = {"shy", "bold"}, .risks = {terms}},
                       {});
  for (std::int64_t row = 0; row < 400; ++row) {
    const bool bold = row % 2 == 1;
    writer.append({.trial = {.mission = {.planner = bold ? "bold" : "shy", .trial = row / 2},
                             .score = bold ? 2.0 : 1.0,
                             .ending = bold && row < 80 ? "failure" : "moves",
                             .risk = bold ? 0.25 : 0}});
  }
  writer.checkpoint();
  const ResultsReader results(file);
  EXPECT_EQ(results.header().risk(0), terms);
  return summarise(results);
}

TEST(RiskSummary, PutsAViolationFirstAndStatesWhatItRestsOn) {
  const Summary summary = summary_under({.bound = {"0.05 * reward", {0, 20}, {0, 1}},
                                         .rule = "basic",
                                         .relax = 3,
                                         .assumptions = "Sharks are left out.",
                                         .truth_differs = "motion"});
  EXPECT_THAT(conclusion(summary),
              StartsWith("The risk bound is violated: bold fails at a rate of 0.2 "));
  EXPECT_THAT(summary_text(summary),
              AllOf(HasSubstr("200%  violated"), HasSubstr("0%  holds"),
                    HasSubstr("95% confidence"), HasSubstr("may take 3 times"),
                    HasSubstr("other motion"), HasSubstr("Sharks are left out.")));
  EXPECT_THAT(summary_json(summary),
              AllOf(HasSubstr(R"("failures": 40)"), HasSubstr(R"("charged": 0.25)"),
                    HasSubstr(R"("verdict": "violated")")));
  EXPECT_THAT(summary_csv(summary), HasSubstr("bold,,risk_violated,200,0.95"));
}

TEST(RiskSummary, ShowsFailuresWhereThereIsNoBound) {
  EXPECT_THAT(summary_text(summary_under({})),
              AllOf(HasSubstr("failures"), HasSubstr("40 of 400 missions with no risk bound lost"),
                    Not(HasSubstr("verdict"))));
}

}  // namespace
}  // namespace sonde
