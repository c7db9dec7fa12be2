#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "sonde/analysis/estimate.h"
#include "sonde/campaign/study_toml.h"
#include "sonde/sim/query/evaluator.h"
#include "sonde/sim/query/make_query.h"
#include "sonde/sim/query/scorer.h"
#include "sonde/sim/world/sensor.h"
#include "support/dense_gaussian.h"

namespace sonde {
namespace {

using testing::DenseGaussian;
using testing::described;
using testing::Rbf;
using testing::thermometer;

constexpr Rbf warm{15, 2, 2};
constexpr Attribute seep{1};
constexpr Sampling careful{.worlds = 16'384, .outcomes = 512};

/// The same answers, with no word of their form.
class Opaque final : public QueryFunction {
 public:
  explicit Opaque(std::shared_ptr<const QueryFunction> inner) : inner_(std::move(inner)) {}

  [[nodiscard]] const AnswerType& type() const override { return inner_->type(); }
  [[nodiscard]] bool uses_visited() const override { return inner_->uses_visited(); }
  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> visited,
                                 Arena& arena) const override {
    return inner_->evaluate(bank, visited, arena);
  }

 private:
  std::shared_ptr<const QueryFunction> inner_;
};

Query opaque(Query query) {
  query.of = std::make_shared<Opaque>(query.of);
  return query;
}

double normal_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

class GaussianForecast : public ::testing::Test {
 protected:
  explicit GaussianForecast(std::size_t sites = 60, bool with_seep = false)
      : domain(testing::scattered_sites(sites)), dense(warm, domain->positions) {
    std::vector<Rbf> processes{warm};
    if (with_seep) {
      domain->add_attribute("seep", {.type = ValueType::binary});
      processes.push_back({0, 2, 3});
    }
    prior = described(processes, domain);
  }

  [[nodiscard]] Query query(std::string_view toml) const {
    return make_query(Options(query_options(), parse_toml(toml, "query.toml")), {}, *prior);
  }

  [[nodiscard]] double score(const Query& asked, std::span<const Probe> probes,
                             const Sampling& sampling = {}) const {
    return Evaluator(*prior, asked, {}, sampling, Key{}).score(Outlook::now, probes);
  }

  [[nodiscard]] std::unique_ptr<Forecaster> forecaster(const Query& asked,
                                                       const Sampling& sampling = {}) const {
    return make_forecaster({.belief = prior, .query = asked, .sampling = sampling});
  }

  static std::vector<Probe> route(std::size_t readings, double noise, std::size_t first = 0) {
    std::vector<Probe> probes;
    probes.reserve(readings);
    for (std::size_t i = 0; i < readings; ++i) {
      probes.push_back(thermometer(first + i, noise));
    }
    return probes;
  }

  [[nodiscard]] double information_about_mean(std::span<const Probe> probes) const {
    return std::log(dense.variance_of_mean() / dense.after(probes).variance_of_mean()) / 2;
  }

  [[nodiscard]] std::vector<Reading> simulate(std::span<const Probe> probes, Key key) const {
    const auto truth = prior->draw(1, key);
    RandomStream random(key);
    std::vector<Reading> readings;
    for (const Probe& probe : probes) {
      readings.push_back({probe, with_noise(truth->value(probe, 0), probe.noise, random)});
    }
    return readings;
  }

  void expect_scores_match_forecast(std::string_view toml, std::span<const Probe> probes) const {
    const Query asked = query(toml);
    const Scorer scorer(asked, prior);
    RunningMean scores;
    for (std::uint64_t trial = 0; trial < 200; ++trial) {
      const std::vector<Reading> readings = simulate(probes, Key{.low = 1}.child(trial));
      scores.add(scorer.judge(*prior->given(readings), readings, Key{}.child(trial)).score);
    }
    const Estimate found = scores.estimate();
    // The forecast rests on 512 outcomes, and each estimator may have a bias of 2%.
    EXPECT_NEAR(score(asked, probes, careful), found.mean,
                4 * found.se * std::sqrt(1 + 200.0 / 512) + 0.02 * std::abs(found.mean))
        << toml;
  }

  std::shared_ptr<Domain> domain;
  DenseGaussian dense;
  std::shared_ptr<const Belief> prior;
  Arena arena;
};

TEST_F(GaussianForecast, InformationAboutAMeanMatchesTheClosedForm) {
  const Query mean = query("of = 'mean(t)'");
  for (const double noise : {0.0, 0.5}) {
    for (const std::size_t readings : {1, 5, 20}) {
      const std::vector<Probe> probes = route(readings, noise);
      const double exact = information_about_mean(probes);
      EXPECT_NEAR(score(mean, probes), exact, 1e-3);
      EXPECT_NEAR(score(opaque(mean), probes, careful), exact, std::max(0.03, 0.03 * exact));
    }
  }
}

TEST_F(GaussianForecast, InformationAboutFieldsAndTuplesFollowsTheChainRule) {
  const std::vector<Probe> probes = route(20, 0.5);
  const auto chain = [&](const DenseGaussian& given_answer, bool holds_probes) {
    double sum = 0;
    for (std::size_t i = 0; i < probes.size(); ++i) {
      const auto earlier = std::span(probes).first(i);
      const double left = holds_probes ? 0 : given_answer.after(earlier).covariance[i][i];
      sum += std::log((dense.after(earlier).covariance[i][i] + 0.25) / (left + 0.25)) / 2;
    }
    return sum;
  };
  const Query everything{.objective = {.kind = Objective::Kind::information}};
  EXPECT_NEAR(score(everything, probes), chain(dense, true), 1e-5);
  EXPECT_NEAR(score(query("of = 't'"), probes), chain(dense, true), 1e-5);
  EXPECT_NEAR(score(query("of = 't where visited'\nobjective = 'information'"), probes),
              chain(dense, true), 1e-5);
  EXPECT_NEAR(
      score(query(R"(of = '(t["s19"], t["s20"], t["s21"], t["s22"], 2 * t["s22"])')"), probes),
      chain(dense.after(route(4, 0, 19)), false), 1e-4);
}

TEST_F(GaussianForecast, ProbabilityAndValueMatchTheirClosedForms) {
  const std::vector<Probe> probes = route(5, 0.5);
  const double left = std::sqrt(dense.after(probes).variance_of_mean());
  const double told = std::sqrt(dense.variance_of_mean() - left * left);
  for (const auto& [toml, exact] :
       {std::pair{"objective = 'probability'", std::numbers::inv_sqrtpi / 2 / left},
        {"objective = 'probability'\ntop = 0.8", 2 * normal_below(0.4 / left) - 1},
        {"objective = 'value'\nbest_share = 0.5", 15 + told * std::sqrt(2 / std::numbers::pi)}}) {
    const Query asked = query(std::string("of = 'mean(t)'\n") + toml);
    EXPECT_NEAR(score(asked, probes), exact, 2e-3) << toml;
    EXPECT_NEAR(score(opaque(asked), probes, careful), exact, 0.03 * std::max(exact, 1.0)) << toml;
  }
  EXPECT_NEAR(score(query("of = 'sum(t where visited)'"), probes), 75, 1e-9);

  // The mean afterwards is as likely to be above the threshold as below.
  const double sure = 0.5 + std::atan(told / left) / std::numbers::pi;
  EXPECT_NEAR(
      score(query("of = 'mean(t) < 15'\nobjective = 'probability'\ntop = 1"), probes, careful),
      sure, 0.025);
}

TEST_F(GaussianForecast, RoutesATenthOfANatApartAreRanked) {
  RandomStream random(Key{});
  std::vector<std::pair<double, std::vector<Probe>>> routes;
  for (int i = 0; i < 40; ++i) {
    std::vector<Probe> probes;
    probes.reserve(20);
    for (int reading = 0; reading < 20; ++reading) {
      probes.push_back(thermometer(random.below(60), 0.5));
    }
    routes.emplace_back(information_about_mean(probes), probes);
  }
  Evaluator evaluator(*prior, opaque(query("of = 'mean(t)'")), {}, {}, Key{});
  int pairs = 0;
  int wrong = 0;
  for (const auto& [more, better] : routes) {
    for (const auto& [less, worse] : routes) {
      if (more - less >= 0.1 && more - less < 0.15) {
        ++pairs;
        wrong += evaluator.score(Outlook::now, better) <= evaluator.score(Outlook::now, worse);
      }
    }
  }
  EXPECT_GT(pairs, 50);
  EXPECT_LE(wrong, pairs / 100);
}

TEST_F(GaussianForecast, ReadingsThatTellNothingAreWorthNothing) {
  prior = prior->given({{{thermometer(0), 3.0}}});
  for (const char* toml : {"of = 'mean(t)'", "of = 't'", "of = 'max(t)'", "of = 'argmax(t)'"}) {
    EXPECT_NEAR(score(query(toml), route(1, 0)), 0, 1e-12) << toml;
  }
  EXPECT_NEAR(score(query("of = 't[\"s0\"]'"), route(9, 0.1, 1)), 0, 1e-12);
  EXPECT_EQ(score(query("of = 'max(t) > 1000'"), route(9, 0.1, 1)), 0);
  EXPECT_NEAR(score(query("of = 't[\"s1\"]'"), route(1, 0, 1)),
              std::log(std::sqrt(dense.after(route(1, 0)).covariance[1][1]) / 0.002), 0.01);
}

TEST_F(GaussianForecast, HoveringScoresAsOneReading) {
  const Reading three{thermometer(0), 3.0};
  const std::vector<Reading> hovering{three, three, {thermometer(1), std::nullopt}, three, three};
  const Scorer scorer(query("of = 'mean(t)'"), prior);
  EXPECT_EQ(scorer.judge(*prior->given(hovering), hovering, Key{}).score,
            scorer.judge(*prior->given({{three}}), {{three}}, Key{}).score);
}

TEST_F(GaussianForecast, BranchesAverageToTheScoreBeforeThem) {
  const std::vector<Probe> probes = route(6, 0.5);
  for (const auto& [asked, tolerance] :
       {std::pair{query("of = 'mean(t)'"), 1e-9},
        {query("of = 't'"), 1e-9},
        {query("of = 'sum(t where visited)'"), 1e-9},
        {query("of = 'max(t)'"), 0.03},
        {query("of = 'max(t where visited)'"), 0.08},
        {query("of = 'mean(t) < 15'\nobjective = 'probability'\ntop = 1"), 0.025}}) {
    const auto ahead = forecaster(asked, careful);
    double mean = 0;
    for (const auto& [chance, shown] : ahead->showings({}, probes.front(), arena)) {
      mean +=
          chance * ahead->mean({{{probes.front(), shown}}}, std::span(probes).subspan(1), arena);
    }
    EXPECT_NEAR(mean, ahead->mean({}, probes, arena), tolerance);
  }
}

TEST_F(GaussianForecast, OutcomesAreTheDivergencesThatMissionsMeet) {
  const std::vector<Probe> probes = route(5, 0.5);
  const Reading first{probes.front(), 19};
  const double before = dense.variance_of_mean();
  std::vector<double> met;
  RandomStream random(Key{});
  for (int trial = 0; trial < 2000; ++trial) {
    DenseGaussian after = dense;
    after.observe(first.probe, *first.value);
    for (std::size_t i = 1; i < probes.size(); ++i) {
      after.observe(probes[i],
                    after.mean[i] + std::sqrt(after.covariance[i][i] + 0.25) * random.normal());
    }
    const double shift = std::reduce(after.mean.begin(), after.mean.end()) / 60 - 15;
    const double ratio = after.variance_of_mean() / before;
    met.push_back((ratio - 1 - std::log(ratio) + shift * shift / before) / 2);
  }
  std::ranges::sort(met);

  const Query mean = query("of = 'mean(t)'");
  for (const Query& asked : {mean, opaque(mean)}) {
    const std::span<Outcome> outcomes =
        forecaster(asked, careful)->outcomes({&first, 1}, std::span(probes).subspan(1), arena);
    const auto below = std::ranges::count_if(
        outcomes, [&](const Outcome& outcome) { return outcome.score < met[1500]; });
    EXPECT_NEAR(static_cast<double>(below) / 512, 0.75,
                4 * std::sqrt(0.75 * 0.25 * (1 / 512.0 + 1 / 2000.0)));
  }
}

class SmallGaussianForecast : public GaussianForecast {
 protected:
  SmallGaussianForecast() : GaussianForecast(24) {}

  /// Of the maximum, from a histogram of worlds drawn by the chain rule.
  static double entropy_of_maximum(DenseGaussian law, std::size_t draws, RandomStream& random) {
    constexpr double width = 0.1;
    const std::size_t sites = law.mean.size();
    std::vector<std::vector<double>> root;
    for (std::size_t site = 0; site < sites; ++site) {
      root.push_back(law.covariance[site]);
      std::ranges::for_each(root.back(),
                            [&](double& x) { x /= std::sqrt(law.covariance[site][site]); });
      law.observe(thermometer(site), law.mean[site]);
    }
    std::vector<double> counts(400);
    std::vector<float> normals(sites);
    for (std::size_t draw = 0; draw < draws; ++draw) {
      std::vector<double> world = law.mean;
      random.fill_normal(normals);
      for (std::size_t factor = 0; factor < sites; ++factor) {
        for (std::size_t site = 0; site < sites; ++site) {
          world[site] += root[factor][site] * normals[factor];
        }
      }
      ++counts.at(static_cast<std::size_t>(std::ranges::max(world) / width));
    }
    double entropy = 0;
    for (const double count : counts) {
      const double share = count / static_cast<double>(draws);
      entropy += count > 0 ? 0.5 / static_cast<double>(draws) - share * std::log(share / width) : 0;
    }
    return entropy;
  }
};

TEST_F(SmallGaussianForecast, InformationAboutAMaximumMatchesNestedMonteCarlo) {
  RandomStream random(Key{});
  const double before = entropy_of_maximum(dense, 200'000, random);
  for (const std::size_t readings : {1, 5, 20}) {
    const std::vector<Probe> probes = route(readings, 0.5);
    RunningMean falls;
    for (int trial = 0; trial < 400; ++trial) {
      DenseGaussian after = dense;
      for (std::size_t i = 0; i < readings; ++i) {
        after.observe(probes[i],
                      after.mean[i] + std::sqrt(after.covariance[i][i] + 0.25) * random.normal());
      }
      falls.add(before - entropy_of_maximum(after, 1000, random));
    }
    const Estimate reference = falls.estimate();
    EXPECT_NEAR(score(query("of = 'max(t)'"), probes, careful), reference.mean,
                0.02 + 4 * reference.se);
  }
}

TEST_F(SmallGaussianForecast, MissionsScoreWhatWasForecast) {
  for (const char* toml :
       {"of = 'mean(t)'", "of = 't'", "of = 'mean(t)'\nobjective = 'probability'",
        "of = 'mean(t where visited)'\nobjective = 'information'", "of = 'sum(t where visited)'",
        "of = 'max(t)'", "of = 'count(t > 16)'", "of = 'max(t where visited)'",
        "of = 'argmax(t)'\nobjective = 'probability'\ntop = 1"}) {
    expect_scores_match_forecast(toml, route(6, 0.5));
  }
  expect_scores_match_forecast("of = 'max(t)'", route(6, 0));
  expect_scores_match_forecast("of = 't'", route(6, 0));
}

class MixedForecast : public GaussianForecast {
 protected:
  MixedForecast() : GaussianForecast(12, true) {
    for (std::uint32_t site = 0; site < 4; ++site) {
      probes.push_back(thermometer(site, 0.5));
      probes.push_back({seep, Site{site}, {.flip = 0.1}});
    }
    probes.push_back(thermometer(4, 0.5));
  }

  std::vector<Probe> probes;
};

TEST_F(MixedForecast, MissionsScoreWhatWasForecast) {
  for (const char* toml :
       {"of = 'mean(t)'", "of = 'max(t)'", "of = 'count(seep)'", "of = '(t, seep)'",
        "of = 'max(t where seep)'", "of = 'count(seep where visited)'",
        "of = 'any(seep and t > 18)'\nobjective = 'probability'\ntop = 1"}) {
    expect_scores_match_forecast(toml, probes);
  }
}

TEST_F(MixedForecast, BranchesOnEitherTypeAverageToTheScoreBeforeThem) {
  for (const char* toml : {"of = 'mean(t)'", "of = 'count(seep)'", "of = 'count(seep and t > 15)'",
                           "of = 'count(seep where visited)'"}) {
    const auto ahead = forecaster(query(toml), careful);
    const std::span<const Probe> tail = std::span(probes).subspan(2);
    double mean = 0;
    for (const Showing& first : ahead->showings({}, probes[0], arena)) {
      const Reading real{probes[0], first.shown};
      for (const Showing& second : ahead->showings({&real, 1}, probes[1], arena)) {
        mean += first.chance * second.chance *
                ahead->mean({{real, {probes[1], second.shown}}}, tail, arena);
      }
    }
    EXPECT_NEAR(mean, ahead->mean({}, probes, arena), 0.03) << toml;
  }
}

}  // namespace
}  // namespace sonde
