#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "sonde/planners/sampling/conjugate_draw.h"
#include "sonde/sim/world/precision.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

using Overrides = std::vector<std::string>;

Study bandit_study(const Overrides& overrides) {
  return testing::study_of("trials = 1\nscenario.kind = 'bandit'\n[[planner]]\nkind = 'thompson'",
                           overrides);
}

const Problem& bandit_problem(const Study& study) {
  return study.cases.front().simulator.problem();
}

/// The textbook law, with a full matrix.
struct FullNormalLaw {
  /// With no lengths, sites are independent.
  FullNormalLaw(const Domain& domain, double centre, double sd, const std::vector<double>& lengths)
      : mean(domain.sites.size(), centre), covariance(mean.size(), mean) {
    for (std::size_t i = 0; i < mean.size(); ++i) {
      for (std::size_t j = 0; j < mean.size(); ++j) {
        double squares = 0;
        for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
          const auto& x = std::get<std::vector<double>>(domain.columns[axis].values);
          squares += std::pow((x[i] - x[j]) / lengths[axis], 2);
        }
        covariance[i][j] = lengths.empty() && i != j ? 0 : sd * sd * std::exp(-squares / 2);
      }
    }
  }

  void observe(std::span<const Term> sum, double noise, double value) {
    std::vector<double> cross(mean.size());
    for (const Term& term : sum) {
      value -= term.weight * mean[index(term.site)];
      for (std::size_t i = 0; i < mean.size(); ++i) {
        cross[i] += term.weight * covariance[i][index(term.site)];
      }
    }
    double variance = noise * noise;
    for (const Term& term : sum) {
      variance += term.weight * cross[index(term.site)];
    }
    for (std::size_t i = 0; i < mean.size(); ++i) {
      mean[i] += cross[i] * value / variance;
      for (std::size_t j = 0; j < mean.size(); ++j) {
        covariance[i][j] -= cross[i] * cross[j] / variance;
      }
    }
  }

  std::vector<double> mean;
  std::vector<std::vector<double>> covariance;
};

/// Gives both the same readings, with many repeats, and sums if the belief takes them.
std::shared_ptr<const Belief> read_at_random(std::shared_ptr<const Belief> belief,
                                             FullNormalLaw& law) {
  RandomStream random(Key{.low = 1});
  for (int step = 0; step < 40; ++step) {
    const auto any_site = [&] { return static_cast<Site>(random.below(law.mean.size())); };
    std::vector<Term> sum{{.site = any_site()}};
    Probe probe{.site = sum.front().site, .noise = {.sd = 0.3 + 2 * random.uniform()}};
    if (belief->reads_sums() && step % 2 == 0) {
      sum.push_back({.site = any_site(), .weight = random.normal()});
      probe.sum = &sum;
    }
    const double value = 3 * random.normal();
    law.observe(sum, probe.noise.sd, value);
    belief = belief->given({{{probe, value}, {probe, std::nullopt}}});
  }
  return belief;
}

void expect_moments(const Gaussian& gaussian, const FullNormalLaw& law) {
  using ::testing::DoubleNear;
  using ::testing::Pointwise;
  EXPECT_THAT(std::vector(gaussian.means({}).begin(), gaussian.means({}).end()),
              Pointwise(DoubleNear(1e-7), law.mean));
  std::vector<double> variances(law.mean.size());
  gaussian.variances({}, variances);
  std::vector<double> row(law.mean.size());
  for (std::uint32_t site = 0; site < row.size(); ++site) {
    EXPECT_NEAR(variances[site], law.covariance[site][site], 1e-7);
    gaussian.covariances({{{.site = Site{site}}}}, {}, row);
    EXPECT_THAT(row, Pointwise(DoubleNear(1e-7), law.covariance[site]));
    gaussian.covariances_at({}, Site{site}, {{Site{2}}}, std::span(row).first(1));
    EXPECT_NEAR(row.front(), law.covariance[site][2], 1e-7);
    if (const Precision* precision = gaussian.precision({})) {
      precision->times(law.covariance[site], row);
      row[site] -= 1;
      EXPECT_THAT(row, ::testing::Each(DoubleNear(0, 1e-6)));
    }
  }
}

/// `worlds` has a list for each site.
void expect_drawn_from(const std::vector<std::vector<float>>& worlds, const FullNormalLaw& law) {
  const auto count = static_cast<double>(worlds.front().size());
  const auto& c = law.covariance;
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    EXPECT_NEAR(std::accumulate(worlds[i].begin(), worlds[i].end(), 0.0) / count, law.mean[i],
                5 * std::sqrt(c[i][i] / count));
    for (std::size_t j = 0; j <= i; ++j) {
      const double sum = std::inner_product(
          worlds[i].begin(), worlds[i].end(), worlds[j].begin(), 0.0, std::plus(),
          [&](double a, double b) { return (a - law.mean[i]) * (b - law.mean[j]); });
      EXPECT_NEAR(sum / count, c[i][j],
                  5 * std::sqrt((c[i][i] * c[j][j] + c[i][j] * c[i][j]) / count));
    }
  }
}

void expect_textbook_belief(Overrides overrides, const std::vector<double>& lengths) {
  constexpr std::size_t draws = 10'000;
  overrides.insert(overrides.end(), {"model.mean=2", "model.sd=1.5"});
  const auto prior = bandit_problem(bandit_study(overrides)).prior;
  FullNormalLaw law(*prior->domain(), 2, 1.5, lengths);
  expect_moments(*prior->gaussian(), law);
  const auto belief = read_at_random(prior, law);
  expect_moments(*belief->gaussian(), law);

  std::vector<std::vector<float>> worlds(law.mean.size());
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const auto world = belief->draw(1, Key{}.child(draw));
    for (std::uint32_t site = 0; site < worlds.size(); ++site) {
      worlds[site].push_back(world->reals({}, Site{site}).front());
    }
  }
  expect_drawn_from(worlds, law);
  const auto bank = belief->draw(draws, Key{});
  for (std::size_t turn = 0; turn < worlds.size(); ++turn) {
    const std::size_t site = 11 * turn % worlds.size();
    std::ranges::copy(bank->reals({}, static_cast<Site>(site)), worlds[site].begin());
  }
  expect_drawn_from(worlds, law);
}

TEST(BanditModels, LinearIsTheTextbookBelief) {
  expect_textbook_belief({"scenario.arms='ball'", "scenario.dimensions=12"}, {});
}

TEST(BanditModels, GridFieldIsTheTextbookBelief) {
  expect_textbook_belief({"scenario.points=3", "model.length=[0.3, 0.6, 1]"}, {0.3, 0.6, 1});
  expect_textbook_belief({"scenario.points=2", "scenario.dimensions=4"}, {0.3, 0.3, 0.3, 0.3});
  expect_textbook_belief({"scenario.points=40", "scenario.dimensions=1"}, {0.3});
}

TEST(BanditModels, RefuseWhatTheyCannotHold) {
  EXPECT_REFUSED(bandit_study({"scenario.dimensions=30"}), "over the limit");
  EXPECT_REFUSED(bandit_study({"model.length=[1, 2]"}), "each of the 3 axes");
  EXPECT_REFUSED(bandit_study({"model.axes=['x1', 'depth']"}), "no column 'depth'");
  EXPECT_REFUSED(bandit_study({"scenario.points=33", "model.length=0.001"}), "this rough");
  EXPECT_REFUSED(bandit_study({"scenario.points=20", "planner.0.kind='conjugate'"}),
                 "inverse covariance");
  EXPECT_REFUSED(bandit_study({"scenario.arms='ball'", "query.of='reward'"}), "aimed readings");
  EXPECT_REFUSED(bandit_study({"planner.0.seek='rewards'"}), "reward");
}

TEST(Thompson, PullsAnArmWithTheChanceThatItIsBest) {
  const Study study = bandit_study({"scenario.dimensions=1", "scenario.points=2"});
  const Problem& problem = bandit_problem(study);
  const std::vector<Reading> readings{{{.site = Site{1}, .noise = {.sd = 1}}, 1.5}};
  const auto belief = problem.prior->given(readings);
  FullNormalLaw law(*belief->domain(), 0, 1, {0.3});
  law.observe({{{.site = Site{1}}}}, 1, 1.5);
  const double spread =
      std::sqrt(law.covariance[0][0] + law.covariance[1][1] - 2 * law.covariance[0][1]);
  const double chance = std::erfc((law.mean[0] - law.mean[1]) / spread / std::numbers::sqrt2) / 2;

  constexpr int decisions = 10'000;
  const auto planner = study.cases.front().planners.front().make();
  const Situation situation{*belief, problem.query, *problem.scenario->vehicle,
                            problem.scenario->start, readings};
  double pulls = 0;
  for (int decision = 0; decision < decisions; ++decision) {
    pulls += planner->decide(situation, Key{}.child(decision)).route.front() == Place{1} ? 1 : 0;
  }
  EXPECT_NEAR(pulls / decisions, chance, 4 * std::sqrt(chance * (1 - chance) / decisions));
}

TEST(Thompson, FollowsTheTermsOfASumAndIsPaidOnceASite) {
  for (const char* query : {"query.of='sum(-x1 * reward where visited)'",
                            "query.of='sum(x1 * reward * reward where visited)'"}) {
    const bool linear = std::string_view(query).find('-') != std::string_view::npos;
    const Trial trial = testing::play(bandit_study({"scenario.dimensions=1", "scenario.moves=5",
                                                    "model.mean=100", query}))
                            .front();
    for (std::size_t step = 0; step < 5; ++step) {
      EXPECT_EQ(index(trial.moves.at(step).to), linear ? step : 4 - step) << query;
    }
  }
}

TEST(Bandit, RegretIsWhatTheBestArmWouldHavePaidMore) {
  for (const bool aimed : {false, true}) {
    const Study study = bandit_study({aimed ? "scenario.arms='ball'" : "scenario.arms='grid'",
                                      "scenario.noise=0", "scenario.moves=30"});
    const Case& only = study.cases.front();
    const Trial trial = only.simulator.run(only.planners.front().make, {.snapshot_stride = 100});
    const std::vector<float>& truth = trial.truth;
    const double best =
        aimed ? std::sqrt(std::inner_product(truth.begin(), truth.end(), truth.begin(), 0.0))
              : std::ranges::max(truth);
    double regret = 0;
    for (std::size_t step = 0; step < 30; ++step) {
      regret += best - *trial.readings.at(step).reading.value;
      EXPECT_NEAR(trial.moves[step].metrics.at("cumulative_regret"), regret, 1e-4);
    }
    if (aimed) {  // Three exact readings settle three weights.
      EXPECT_NEAR(*trial.readings.back().reading.value, best, 1e-4);
    }
  }
}

// With A = diag(1, 100), one step has the variances 2/11 and 2/110, and two are exact.
TEST(Conjugate, HasTheKnownWrongCovarianceAndSaysSo) {
  const Study study =
      bandit_study({"scenario.arms='ball'", "scenario.dimensions=2", "planner.0.kind='conjugate'"});
  EXPECT_THAT(study.warnings, ::testing::Contains(::testing::HasSubstr("wrong covariance")));
  const auto belief = bandit_problem(study).prior->given(
      {{{{.site = Site{1}, .noise = {.sd = 1 / std::sqrt(99.0)}}, 0.0}}});
  for (const auto& [steps, variances] :
       {std::pair(1, std::array{2.0 / 11, 2.0 / 110}), std::pair(50, std::array{1.0, 0.01})}) {
    std::array<RunningMean, 2> squares;
    for (std::uint64_t draw = 0; draw < 20'000; ++draw) {
      const std::vector<double> offsets = conjugate_draw(*belief, {}, steps, Key{}.child(draw));
      squares[0].add(offsets[0] * offsets[0]);
      squares[1].add(offsets[1] * offsets[1]);
    }
    EXPECT_NEAR(squares[0].estimate().mean, variances[0], 4 * squares[0].estimate().se);
    EXPECT_NEAR(squares[1].estimate().mean, variances[1], 4 * squares[1].estimate().se);
  }
}

}  // namespace
}  // namespace sonde
