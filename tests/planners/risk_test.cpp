#include <fmt/format.h>

#include <array>
#include <cmath>

#include "sonde/sim/risk/bound_expression.h"
#include "sonde/sim/risk/ledger.h"
#include "support/refusal.h"
#include "support/risky_survey.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;
using testing::EveryMission;
using ::testing::HasSubstr;
using testing::RiskAndReward;
using testing::RiskySurvey;

constexpr const char* shared = "bound = '0.03 * reward'";
constexpr const char* basic = "bound = '0.03 * reward', rule = 'basic'";
constexpr std::array searchers{"kind = 'exact'", "kind = 'adaptive'", "kind = 'qdas'",
                               "kind = 'pomcp'"};

void expect_result(const Study& study, double reward, double risk) {
  const RiskAndReward found = EveryMission(study).of_planner();
  EXPECT_NEAR(found.reward, reward, 1e-9);
  EXPECT_NEAR(found.risk, risk, 1e-9);
}

TEST(Risk, TheThesisExampleComesOut) {
  const RiskySurvey example = RiskySurvey::example();
  for (const char* planner :
       {"kind = 'exact'", "kind = 'adaptive'", "kind = 'qdas'", "kind = 'greedy'"}) {
    SCOPED_TRACE(planner);
    expect_result(example.study(shared, planner), 3.28, 0.08);
    expect_result(example.study(basic, planner), 2.52, 0.04);
    expect_result(example.study("", planner), 3.28, 0.08);  // No risk is taken for nothing.
  }
}

TEST(Risk, RelaxingAdmitsMore) {
  expect_result(
      RiskySurvey::example().study(std::string(basic) + ", relax = 1.2", "kind = 'exact'"), 3.28,
      0.08);
}

TEST(Risk, BasicDoesNotSpendTheSameLuckTwice) {
  // Going on to `b` when lucky would take a risk of 0.042, where 0.029 is allowed.
  const RiskySurvey survey("from,to,risk\nship,a,0.029\na,b,0.027\na,c,0\n",
                           "weight,a,b,c\n1,0,0,0\n1,2,0,0\n", 2);
  EXPECT_REFUSED(survey.study(basic), "no first move is admissible");
  EXPECT_NEAR(EveryMission(survey.study(shared)).of_adversary(0).risk, 0.029, 1e-12);
}

TEST(Risk, BasicCountsOnASureRewardAndThenHasItCollected) {
  const RiskySurvey survey("from,to,risk\nship,a,0.1\na,b,0\n", "weight,a,b\n1,0,4\n1,0,5\n", 2);
  EXPECT_NEAR(EveryMission(survey.study(basic)).of_adversary(0.01).reward, 0.9 * 4.5, 1e-9);
}

TEST(Risk, AMoveNeedsAWayToFinish) {
  // The bait is safe to reach, but not to leave.
  const RiskySurvey survey("from,to,risk\nship,bait,0\nbait,a,0.5\nship,a,0.01\na,a,0\n",
                           "weight,bait,a\n1,9,1\n1,8,3\n", 2);
  expect_result(survey.study("bound = 0.02", "kind = 'greedy'"), 0.99 * 2, 0.01);
  EXPECT_REFUSED(survey.study("bound = 0.01"), "starts with 'a', and its risks sum to 0.01");
}

TEST(Risk, RisksThatSumToOneAreNeverAdmitted) {
  const RiskySurvey survey("from,to,risk\nship,a,0.6\na,a,0.6\n", "weight,a\n1,1\n1,3\n", 2);
  EXPECT_REFUSED(survey.study("bound = 1"), "which no bound allows");
}

TEST(Risk, SearchesSeeWhichRoutesWillBeAdmitted) {
  // `rich` is beyond the bound after `lure`; `fair` is within it only with the credit of `earn`.
  const RiskySurvey survey(
      "from,to,risk\nship,lure,0\nlure,rich,0.5\nlure,lure,0\nship,earn,0\nearn,earn,0\nearn,fair,"
      "0.1\n",
      "weight,lure,rich,earn,fair\n1,3,20,1,2\n1,3,20,3,2\n", 2);
  for (const char* planner : searchers) {
    SCOPED_TRACE(planner);
    expect_result(survey.study(shared, planner), 2 + 0.9 * 2, 0.1);
  }
}

TEST(Risk, WithNoBoundPlannersAllowForTheLoss) {
  // Both orders read the same sites at the same risk, but one has more in hand by then.
  const RiskySurvey survey("from,to,risk\nship,a,0\nship,b,0\na,b,0.5\nb,a,0.5\na,c,0\nb,c,0\n",
                           "weight,a,b,c\n1,2,6,0\n1,4,6,2\n", 3);
  for (const char* planner : searchers) {
    SCOPED_TRACE(planner);
    expect_result(survey.study("", planner, "of = 'sum(x where visited)'"), 6 + 0.5 * (3 + 1), 0.5);
  }
}

TEST(Risk, APlannerThatNamesAForbiddenMoveGetsAnErrorAndNotTheRisk) {
  struct Reckless final : Planner {
    Decision decide(const Situation& situation, Key /*key*/) override {
      return {.route = {Place{situation.readings.empty() ? 0U : 2U}}};
    }
  };
  const Study study = RiskySurvey::example().study("bound = 0.05");
  const Trial trial = study.cases[0].simulator.run([] { return std::make_unique<Reckless>(); }, {});
  EXPECT_THAT(trial.error, HasSubstr("'middle' to 'down', which the risk bound does not admit"));
  EXPECT_EQ(trial.moves.size(), 1);
}

TEST(Risk, AFixedRouteIsFlownAsGivenWithAWarning) {
  const RiskySurvey example = RiskySurvey::example();
  const Study study = example.study(shared, "kind = 'route', route = ['middle', 'down']");
  expect_result(study, 3.28, 0.1);
  EXPECT_THAT(study.warnings, ElementsAre(HasSubstr("up to 0.1, exceeds the bound of 0.0984")));
  EXPECT_THAT(example.study(shared, "kind = 'route', route = ['middle', 'up']").warnings,
              ElementsAre());
}

TEST(Risk, IsSweptAndOverridden) {
  const Study study = RiskySurvey::example().study(
      "", "kind = 'random'", "of = 'x'", {"risk.rule=basic", "sweep.risk.bound=[0, 0.2]"});
  ASSERT_EQ(study.cases.size(), 2);
  EXPECT_EQ(study.cases[1].simulator.problem().risk->bound(7), 0.2);
  EXPECT_EQ(study.cases[1].simulator.problem().risk->rule, RiskPolicy::Rule::basic);
}

TEST(Risk, SaysIfThereIsNothingToBound) {
  const RiskySurvey survey("from,to\nship,a\n", "weight,a\n1,1\n1,3\n", 1);
  EXPECT_THAT(survey.study(shared).warnings, ElementsAre(HasSubstr("forbids nothing")));
}

TEST(RiskBound, IsExactForStraightLinesAndJustUnderCurves) {
  const RiskBound line = parse_bound("0.03 * reward", {});
  const RiskBound capped = parse_bound("min(0.001 + reward / 70, 0.1)", {});
  const RiskBound curve = parse_bound("0.2 * (1 - exp(-reward / 9))", {});
  for (double reward = 0; reward < 100; reward += 0.037) {
    EXPECT_NEAR(line(reward), std::min(0.03 * reward, 1.0), 1e-13);
    EXPECT_NEAR(capped(reward), std::min(0.001 + reward / 70, 0.1), 1e-13);
    const double exact = 0.2 * (1 - std::exp(-reward / 9));
    EXPECT_LE(curve(reward), exact + 1e-13);
    EXPECT_GE(curve(reward), 0.999 * exact);
  }
  EXPECT_TRUE(parse_bound("1e-4", {}).constant());
}

TEST(RiskBound, IsRefusedWhereItsShapeIsWrong) {
  EXPECT_REFUSED(parse_bound("0.01 * reward^2", {}), "must be concave");
  EXPECT_REFUSED(parse_bound("max(0.04, 0.01 * reward)", {}), "steeper near a reward of 4");
  EXPECT_REFUSED(parse_bound("0.1 - 0.01 * reward", {}), "must be non-decreasing");
  EXPECT_REFUSED(parse_bound("0.01 * reward - 0.1", {}), "is -0.1 at a reward of 0");
  EXPECT_REFUSED(parse_bound("5", {}), "for 5%, write 0.05");
  EXPECT_REFUSED(parse_bound("0.01 * rewards", {}), "did you mean 'reward'?");
  EXPECT_REFUSED(parse_bound("0.01 * max(reward)", {}), "one chance for each reward");
}

TEST(RiskBound, GrowsOnlyWithAScoreThatKeepsUp) {
  const RiskySurvey survey("from,to\nship,a\na,b\n", "weight,a,b\n1,-1,2\n1,3,0\n", 2);
  const auto load = [&](const char* query) {
    return survey.study(shared, "kind = 'random'", query);
  };
  for (const char* query :
       {"of = 'sum(max(x - 0.5, 0) where visited)'", "of = 'sum(x + 1 where visited) / 2'",
        "of = 'count(visited and x > 0)', within = [1, inf]", "of = 'max(x^2 where visited)'",
        "of = 'x where visited', objective = 'information'", "of = 'sum(x)'"}) {
    EXPECT_NO_THROW(load(query)) << query;
  }
  EXPECT_REFUSED(load("of = 'sum(x where visited)'"), "sum(max(x, 0) where visited)");
  for (const char* query :
       {"of = 'mean(abs(x) where visited)'", "of = 'count(x > 0 and not visited)'",
        "of = '-max(x - 3 where visited)'", "of = 'count(visited and x > 0)', within = [0, 1]",
        "of = 'all(x > 0 where visited)'",
        "of = 'max(x where visited)', objective = 'information'"}) {
    EXPECT_REFUSED(load(query), "might fall") << query;
  }
  EXPECT_NO_THROW((void)survey.study("bound = 0.1"));
}

/// Four sites, six worlds, and links of which some are safe.
RiskySurvey random_survey(std::uint64_t seed) {
  RandomStream random(Key{.low = seed});
  std::string links = "from,to,risk\n";
  for (const char* from : {"ship", "a", "b", "c", "d"}) {
    const std::size_t safe = random.below(5);
    for (std::size_t to = 0; to < 4; ++to) {
      links += fmt::format("{},{},{}\n", from, "abcd"[to],
                           to == safe ? 0 : 0.12 * std::pow(random.uniform(), 2));
    }
  }
  const bool noisy = seed % 3 == 0;
  std::string worlds = "weight,a,b,c,d\n";
  for (int world = 0; world < 6; ++world) {
    const auto value = [&] { return random.below(noisy ? 2 : 3); };
    worlds += fmt::format("{},{}\n", 1 + random.below(9),
                          fmt::join(std::array{value(), value(), value(), value()}, ","));
  }
  return {links, worlds, 3, noisy ? 0.2 : 0};
}

/// Calls `check(load)` for seeded surveys, bounds, rules and objectives that can start.
template <class Check>
void for_random_studies(std::uint64_t seeds, Check check) {
  constexpr std::array queries{"of = 'sum(x where visited)'",
                               "of = 'sum(x where visited)', until = 1.5",
                               "of = 'sum(x where visited)', best_share = 0.5",
                               "of = 'sum(x where visited)', within = [2, inf]",
                               "of = 'sum(x)', objective = 'information'",
                               "of = 'x where visited', objective = 'information'",
                               "of = 'sum(x)', objective = 'probability', top = 1"};
  constexpr std::array bounds{"0.03 * reward", "0.1 * reward", "0.06 * sqrt(reward)", "0.05",
                              "min(0.01 + 0.08 * reward, 0.1)"};
  std::uint64_t started = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const RiskySurvey survey = random_survey(seed);
    const std::string risk = fmt::format("bound = '{}', rule = '{}'", bounds[seed % bounds.size()],
                                         seed % 2 == 0 ? "shared" : "basic");
    SCOPED_TRACE(seed);
    try {
      check([&](std::string_view planner) {
        return survey.study(risk, planner, queries[seed % queries.size()]);
      });
      ++started;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("no first move"));
    }
  }
  EXPECT_GT(2 * started, seeds);
}

double share_used(const Study& study, RiskAndReward found) {
  return found.risk / (study.cases[0].simulator.problem().risk->bound(found.reward) + 1e-12);
}

TEST(Risk, NoAdversaryExceedsTheBound) {
  double most = 0;
  for_random_studies(70, [&](auto load) {
    const Study study = load("kind = 'random'");
    for (const double price : {0.0, 0.03, 0.1}) {
      const double used = share_used(study, EveryMission(study).of_adversary(price));
      EXPECT_LE(used, 1);
      most = std::max(most, used);
    }
  });
  EXPECT_GT(most, 0.95);
}

TEST(Risk, NoPlannerExceedsTheBoundAtAnyBudget) {
  for_random_studies(21, [](auto load) {
    std::vector<std::string> planners{"kind = 'exact'", "kind = 'greedy'", "kind = 'random'"};
    for (const char* kind : {"adaptive", "qdas", "info-max", "pomcp"}) {
      planners.push_back(fmt::format("kind = '{}', rollouts = 1, worlds = 2", kind));
      planners.push_back(fmt::format("kind = '{}', rollouts = 300", kind));
    }
    for (const std::string& planner : planners) {
      const Study study = load(planner);
      EXPECT_LE(share_used(study, EveryMission(study).of_planner()), 1) << planner;
    }
  });
}

TEST(Risk, ExactEarnsTheMostThatTheLedgerAllows) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Study study = random_survey(seed).study(
        seed % 2 == 0 ? "bound = '0.02 + 0.02 * reward'"
                      : "bound = '0.02 + 0.02 * reward', rule = 'basic'",
        "kind = 'exact'", "of = 'sum(x where visited)'", {"risk.relax=2"});
    const EveryMission every(study);
    EXPECT_NEAR(every.of_planner().reward, every.of_adversary(-1e9).reward, 1e-6) << seed;
  }
}

TEST(Ledger, CreditsNoMoreThanTheTrueGainOfTheLuckiestEstimate) {
  // Each of eight sites is a seep with a chance of one half, and only drawn worlds can tell so.
  const testing::TemporaryFolder folder;
  std::string sites = "id,x,y\n";
  std::string links = "from,to,risk\n";
  for (int site = 0; site < 8; ++site) {
    sites += fmt::format("s{0},{0}00,0\n", site);
    links += fmt::format("ship,s{},0.001\n", site);
  }
  folder.write("sites.csv", sites);
  folder.write("links.csv", links);
  RunningMean luckiest;
  for (int moves = 1; moves <= 40; ++moves) {  // Each number of moves has its own worlds.
    const Study study = testing::study_of(R"(
      query = {of = 'count(seep and visited)'}
      planner = {kind = "random"}
      risk = {bound = "0.1 * reward"}
      [model]
      kind = "acygp"
      attribute = [{name = "seep", type = "binary", mean = 0, sd = 1, length = 1}]
      [scenario]
      kind = "survey"
      sites = "sites.csv"
      links = "links.csv"
      start = "ship"
      sensor = [{attribute = "seep", flip = 0.1}])",
                                          {fmt::format("scenario.moves={}", moves)}, folder.path());
    Ledger ledger(study.cases[0].simulator.problem());
    double most = 0;
    for (const Move& move : ledger.admissible()) {
      most = std::max(most, ledger.backing(move));
    }
    luckiest.add(most);
  }
  EXPECT_LT(luckiest.estimate().mean, 0.5);
  EXPECT_GT(luckiest.estimate().mean, 0.47);
}

TEST(SafestFinish, IsGreedyWhereMovesAreTooManyToList) {
  const Study study = random_survey(1).study("");
  const Scenario& scenario = *study.cases[0].simulator.problem().scenario;
  VehicleState state = scenario.start;
  state.moves_left = 20'000;
  SafestFinish finish(scenario.vehicle, state);
  Arena arena;
  const double foreseen = finish.from(state, arena).risk;
  while (const Move* move = finish.move_from(state, arena)) {
    EXPECT_EQ(move->risk,
              std::ranges::min(scenario.vehicle->moves(state, arena), {}, &Move::risk).risk);
    state = state.after(*move);
  }
  EXPECT_EQ(state.moves_left, 0);
  EXPECT_NEAR(state.risk, foreseen, 1e-9);
}

}  // namespace
}  // namespace sonde
