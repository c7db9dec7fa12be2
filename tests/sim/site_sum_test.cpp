#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "sonde/sim/query/evaluator.h"
#include "sonde/sim/query/scorer.h"
#include "support/files.h"
#include "support/studies.h"

namespace sonde {
namespace {

constexpr double noise = 0.5;

/// Three sites a unit apart. `t` and `u` have mean 15, standard deviation 2 and length 1.
class SiteSums : public ::testing::Test {
 protected:
  Problem problem(const std::string& of) {
    folder_.write("sites.csv", "id,x,y,depth\na,0,0,10\nb,1,0,20\nc,2,0,30\n");
    return testing::study_of(R"(
      scenario = {kind = "survey", sites = "sites.csv", moves = 3, sensor = {attribute = "t", noise = 0.5}}
      model.kind = "acygp"
      model.attribute = [{name = "t", mean = 15, sd = 2, length = 1},
                         {name = "u", type = "normal", mean = 15, sd = 2, length = 1}]
      planner = [{kind = "random"}]
      query.objective = "value"
      query.of = ')" + of + "'",
                             {}, folder_.path())
        .cases.front()
        .simulator.problem();
  }

  static Probe at(std::uint32_t site) { return {Attribute{0}, Site{site}, {.sd = noise}}; }

 private:
  testing::TemporaryFolder folder_;
};

double chance_above(double level, double mean, double sd) {
  return std::erfc((level - mean) / sd / std::numbers::sqrt2) / 2;
}

double excess_over(double level, double mean, double sd) {
  const double z = (mean - level) / sd;
  return sd * (z * chance_above(level, mean, sd) +
               std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi));
}

/// Of a site so far from one that showed 18.
double excess_after_reading(double apart) {
  const double covariance = 4 * std::exp(-apart * apart / 2);
  const double slope = covariance / (4 + noise * noise);
  return excess_over(16, 15 + 3 * slope, std::sqrt(4 - slope * covariance));
}

TEST_F(SiteSums, AreRecognisedByTheirForm) {
  for (const char* of :
       {"sum(max(t - 16, 0) where visited)", "count(visited and t > u)", "count(visited)",
        "sum(if visited then t * t / depth else 0)", "count(visited and depth > mean(depth))",
        "1 + 2 * count(visited and t > 16) - sum(u where visited) / 4"}) {
    EXPECT_TRUE(problem(of).query.sums_sites()) << of;
  }
  for (const char* of :
       {"max(t where visited)", "mean(t where visited)", "count(visited and t > mean(t))",
        "count(visited or t > 16)", "sum(t * count(visited) where visited)",
        "count(visited) * count(visited)", "1 / count(visited)", "count(visited) > 1",
        R"(sum(t - t["a"] where visited))", "count(visited) + max(t)"}) {
    EXPECT_FALSE(problem(of).query.sums_sites()) << of;
  }
}

TEST_F(SiteSums, MatchClosedFormsAndCountEachSiteOnce) {
  const std::vector<Probe> route{at(0), at(2), at(0)};
  const auto score = [&](const std::string& of, std::size_t worlds) {
    const Problem made = problem(of);
    return Evaluator(*made.prior, made.query, {}, {.worlds = worlds}, {})
        .score(Outlook::now, route);
  };
  EXPECT_NEAR(score("3 + sum(max(t - 16, 0) where visited)", 1024), 3 + 2 * excess_over(16, 15, 2),
              2e-4);
  EXPECT_NEAR(score("count(visited and t > 16)", 1024), 2 * chance_above(16, 15, 2), 0.01);
  EXPECT_NEAR(score("count(visited and t > 16)", 16'384), 2 * chance_above(16, 15, 2), 4e-4);
  EXPECT_NEAR(score("count(visited and t > 22)", 16'384), 2 * chance_above(22, 15, 2), 1e-5);
  // Two attributes are averaged over drawn worlds.
  EXPECT_NEAR(score("count(visited and t > u + 1)", 16'384), 2 * chance_above(1, 0, std::sqrt(8.0)),
              4 / std::sqrt(16'384));
}

TEST_F(SiteSums, FollowReadingsWhetherTakenOrOnlyImagined) {
  const Problem made = problem("sum(max(t - 16, 0) where visited)");
  const std::vector<Reading> readings{{at(0), 18}};
  const std::vector<Probe> route{at(1), at(0), at(2)};
  const double expected =
      excess_after_reading(0) + excess_after_reading(1) + excess_after_reading(2);
  const auto belief = made.prior->given(readings);
  EXPECT_NEAR(Evaluator(*belief, made.query, readings, {}, {}).score(Outlook::now, route), expected,
              1e-3);
  const Outlook imagined{.before = &Outlook::now, .reading = readings.front(), .hash = 1};
  EXPECT_NEAR(Evaluator(*made.prior, made.query, {}, {}, {}).score(imagined, route), expected,
              1e-3);

  const Verdict verdict = Scorer(made.query, made.prior).judge(*belief, readings, {});
  EXPECT_NEAR(verdict.score, excess_after_reading(0), 1e-5);
  const double sd = std::sqrt(1 / (1 / 4.0 + 1 / (noise * noise)));
  EXPECT_NEAR(verdict.claim.high.value() - verdict.claim.low.value(), 2 * 1.645 * sd, 0.1);
}

}  // namespace
}  // namespace sonde
