#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "sonde/campaign/study_toml.h"
#include "sonde/sim/estimators/resolution.h"
#include "sonde/sim/query/evaluator.h"
#include "sonde/sim/query/make_query.h"
#include "sonde/sim/query/route_score.h"
#include "sonde/sim/query/scorer.h"
#include "sonde/sim/world/renumbered.h"
#include "sonde/sim/world/selection.h"
#include "support/dense_gaussian.h"
#include "support/draws.h"
#include "support/normal_mixture.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using testing::normal_mixture;
using testing::thermometer;

constexpr std::size_t sites = 16;
constexpr Attribute u{1};

std::vector<Probe> route(std::size_t readings, double noise, Attribute attribute = {}) {
  std::vector<Probe> probes;
  probes.reserve(readings);
  for (std::size_t at = 0; at < readings; ++at) {
    probes.push_back({attribute, static_cast<Site>(at % sites), {.sd = noise}});
  }
  return probes;
}

/// Draws its worlds from only 256 of another belief's, as one that keeps particles does.
class Particles final : public Belief {
 public:
  explicit Particles(std::shared_ptr<const Belief> exact) : exact_(std::move(exact)) {}

  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const override {
    return exact_->domain();
  }
  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    return std::make_shared<Particles>(exact_->given(readings));
  }
  [[nodiscard]] bool certain(Attribute attribute, Site site) const override {
    return exact_->certain(attribute, site);
  }
  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    RandomStream random(key.child(0));
    return select_worlds(exact_->draw(256, key),
                         draws_of<std::uint32_t>(worlds, [&] { return random.below(256); }));
  }

 private:
  std::shared_ptr<const Belief> exact_;
};

class RegressionForecast : public ::testing::Test {
 protected:
  [[nodiscard]] Query query(std::string_view toml) const {
    return make_query(Options(query_options(), parse_toml(toml, "query.toml")), {}, *prior);
  }

  /// Each call draws other worlds.
  [[nodiscard]] Evaluator evaluator(const Query& asked, const Sampling& sampling = {}) {
    return {*prior, asked, {}, sampling, Key{.low = ++draws}};
  }

  [[nodiscard]] double forecast(const Query& asked, std::span<const Probe> probes) {
    return evaluator(asked).score(Outlook::now, probes);
  }

  /// The forecast may fall short of nested simulation by this share.
  void expect_near_simulation(std::string_view toml, std::span<const Probe> probes,
                              double short_by) {
    const Query asked = query(toml);
    const RouteScore exact = score_route(*prior, asked, probes, Key{});
    const double slack = short_by / 2 * exact.objective;
    EXPECT_MEAN(8, forecast(asked, probes), exact.objective - slack, slack + 4 * exact.se);
  }

  [[nodiscard]] double information_about_mean(std::span<const Probe> probes) const {
    return std::log(dense.variance_of_mean() / dense.after(probes).variance_of_mean()) / 2;
  }

  std::shared_ptr<const Belief> prior = normal_mixture(sites, {{.length = 2}});
  testing::DenseGaussian dense{{0, 1, 2}, prior->domain()->positions};
  std::uint64_t draws = 0;
};

TEST_F(RegressionForecast, MatchesClosedFormsOfAHiddenGaussian) {
  for (const std::size_t readings : {1, 5, 20}) {
    const std::vector<Probe> probes = route(readings, 0.7);
    const double sd = std::sqrt(dense.after(probes).variance_of_mean());
    const double told = information_about_mean(probes);
    const Query mean = query("of = 'mean(t)'");
    EXPECT_MEAN(16, forecast(mean, probes), told, 0.03 * told);
    const Query pair = query("of = '(mean(t), mean(u))'");
    EXPECT_MEAN(16, forecast(pair, probes), told, 0.03 * told);
    const Query set = query("of = 'mean(t)'\nobjective = 'probability'\ntop = 0.4");
    EXPECT_MEAN(16, forecast(set, probes), std::erf(0.2 / sd / std::numbers::sqrt2), 0.03);
    // Sheppard's formula for two normal numbers having the same sign.
    const Query sign = query("of = 'mean(t) > 0'\nobjective = 'probability'\ntop = 1");
    EXPECT_MEAN(16, forecast(sign, probes), 1 - std::asin(std::exp(-told)) / std::numbers::pi,
                0.03);
  }
}

TEST_F(RegressionForecast, UnrelatedReadingsTellNothingHoweverMany) {
  const std::vector<Probe> probes = route(48, 0.1, u);
  for (const char* toml :
       {"of = 'mean(t)'", "of = 'max(t) > 1.5'", "of = 'argmax(t)'", "of = '(min(t), max(t))'"}) {
    const Query asked = query(toml);
    EXPECT_MEAN(8, forecast(asked, probes), 0, 0.005);
  }
}

TEST_F(RegressionForecast, FieldsMatchTheirDeterminant) {
  const std::vector<Probe> probes = route(20, 0.5);
  double told = 0;
  for (std::size_t at = 0; at < probes.size(); ++at) {
    const std::size_t site = index(probes[at].site);
    told += std::log1p(dense.after(std::span(probes).first(at)).covariance[site][site] / 0.25) / 2;
  }
  const Query field = query("of = 't'");
  EXPECT_MEAN(8, forecast(field, probes), told, 0.03 * told);
  const Query everything{.objective = {.kind = Objective::Kind::information}};
  EXPECT_MEAN(8, forecast(everything, probes), told, 0.03 * told);
}

TEST_F(RegressionForecast, SimulatedRoutesMatchClosedForms) {
  prior = normal_mixture(4, {{.length = 4}});
  dense = {{0, 1, 4}, prior->domain()->positions};
  const std::vector<Probe> probes = route(3, 0.5);
  const RouteScore mean = score_route(*prior, query("of = 'mean(t)'"), probes, Key{});
  EXPECT_NEAR(mean.objective, information_about_mean(probes), 4 * mean.se);
  EXPECT_LT(mean.se, 0.03);

  // Six readings of one site are as one with a sixth of the variance.
  const RouteScore noisy =
      score_route(*prior, query("of = 't'"), std::vector(6, thermometer(0, 0.5)), Key{});
  EXPECT_NEAR(noisy.objective, std::log(1 + 6 / 0.25) / 2, 4 * noisy.se);
  const RouteScore exact = score_route(*prior, query("of = 't'"), route(1, 0), Key{});
  EXPECT_NEAR(exact.objective, -std::log(finest_spread), 4 * exact.se);

  // The upper half of a normal law, of which the reading explains four fifths.
  const RouteScore half = score_route(
      *prior, query("of = 'sum(t where visited)'\nbest_share = 0.5"), route(1, 0.5), Key{});
  EXPECT_NEAR(half.objective, std::sqrt(0.8 * 2 / std::numbers::pi), 4 * half.se);
}

TEST_F(RegressionForecast, WorldsThatShareAParticleDoNotPassForCertainty) {
  prior = std::make_shared<Particles>(prior);
  const std::vector<Probe> probes = route(5, 0.7);
  const RouteScore score = score_route(*prior, query("of = 'mean(t)'"), probes, Key{});
  EXPECT_NEAR(score.objective, information_about_mean(probes), 0.05 + 4 * score.se);
}

TEST_F(RegressionForecast, HeavyTailsDoNotChangeInformation) {
  const std::vector<Probe> probes = route(5, 0.7);
  const Query asked = query("of = 'exp(15 * mean(t))'");
  const RouteScore score = score_route(*prior, asked, probes, Key{});
  EXPECT_NEAR(score.objective, information_about_mean(probes), 4 * score.se);
  EXPECT_MEAN(16, forecast(asked, probes), information_about_mean(probes), 0.02);
}

TEST_F(RegressionForecast, SkewDoesNotHideWhatALognormalReadingTells) {
  prior = normal_mixture(sites, {{.length = 2}}, testing::Scale::lognormal);
  const std::vector<Probe> probes = route(12, 0);
  const Query asked = query("of = 't[\"s15\"]'");
  const double told = -std::log(dense.after(probes).covariance[15][15]) / 2;
  EXPECT_MEAN(16, forecast(asked, probes), told, 0.05 * told);
}

TEST_F(RegressionForecast, ALengthShowsInSecondMoments) {
  prior = normal_mixture(sites, {{.length = 1.5}, {.length = 4}});
  expect_near_simulation("of = 'length(t)'", route(12, 0.2), 0.15);
}

TEST_F(RegressionForecast, AnEdgeShowsOnlyIfBothEndsAreRead) {
  prior = normal_mixture(sites, {{.weight = 0}, {.weight = 0.6}});
  std::vector<Probe> probes = route(8, 0.2);
  const Query edge = query("of = 'edge(t, u)'");
  EXPECT_MEAN(8, forecast(edge, probes), 0, 0.005);
  std::ranges::copy(route(8, 0.2, u), std::back_inserter(probes));
  expect_near_simulation("of = 'edge(t, u)'\nobjective = 'probability'\ntop = 1", probes, 0.04);
}

TEST_F(RegressionForecast, BranchingLeavesTheMeanAsItIs) {
  prior = normal_mixture(sites, {{.weight = 0}, {.weight = 0.6}});
  std::vector<Probe> probes = route(4, 0.5);
  std::ranges::copy(route(4, 0.5, u), std::back_inserter(probes));
  for (const char* toml :
       {"of = 'mean(t)'", "of = '(mean(t), mean(u))'", "of = 'edge(t, u)'", "of = 'mean(u) > 0'",
        "of = 'max(t where visited)'", "of = 'max(t where visited)'\nwithin = [1, inf]"}) {
    Evaluator judge = evaluator(query(toml), {.worlds = 4096});
    Arena arena;
    double mean = 0;
    for (const Branch& branch : judge.branches(Outlook::now, probes.front(), arena)) {
      mean += branch.chance * judge.score(branch.outlook, std::span(probes).subspan(1));
    }
    EXPECT_NEAR(mean, judge.score(Outlook::now, probes), 0.025) << toml;
  }
}

TEST_F(RegressionForecast, ASeenReadingMovesTheValueAndTheNextReading) {
  Evaluator judge = evaluator(query("of = 'sum(t where visited)'"), {.worlds = 16'384});
  Arena arena;
  const Branch& high = judge.branches(Outlook::now, thermometer(0, 0.5), arena).back();
  dense.observe(thermometer(0, 0.5), high.shown());
  EXPECT_NEAR(judge.score(high.outlook), dense.mean[0], 0.04);
  double again = 0;
  for (const Branch& branch : judge.branches(high.outlook, thermometer(0, 0.5), arena)) {
    again += branch.chance * branch.shown();
  }
  EXPECT_NEAR(again, dense.mean[0], 0.04);
}

TEST_F(RegressionForecast, AnyQueryAndFewWorldsGiveFiniteScoresInAnyOrder) {
  prior = normal_mixture(sites, {{1.5, 0}, {3, 0.6}}, testing::Scale::lognormal);
  std::vector<Probe> probes = route(sites, 0);
  for (const char* toml :
       {"of = 't'", "of = 'length(t) * mean(t)'", "of = '(edge(t, u), max(t), min(u))'",
        "of = '(mean(t), 2 * mean(t))'",
        "of = 'min(count(t > 9), 3)'\nobjective = 'value'\ntop = 2",
        "of = 'argmax(t)'\nobjective = 'probability'\ntop = 3", "of = 'any(t > 1e9)'",
        "of = 'max(t)'\nobjective = 'probability'", "of = 'sum(t where visited)'\nbest_share = 0.3",
        "of = 'count(t > 1 and visited)'\nobjective = 'information'"}) {
    const Query asked = query(toml);
    for (const std::size_t worlds : {2, 3, 17, 40, 300}) {
      const auto score = [&] {
        return Evaluator(*prior, asked, {}, {.worlds = worlds}, Key{}).score(Outlook::now, probes);
      };
      const double first = score();
      std::ranges::reverse(probes);
      EXPECT_TRUE(std::isfinite(first)) << toml << worlds;
      EXPECT_EQ(score(), first) << toml << worlds;
    }
  }
}

TEST_F(RegressionForecast, AWideAnswerMustHoldAllThatIsRead) {
  const auto check = [&](std::string_view toml) {
    const Options options(query_options(), parse_toml(toml, "query.toml"));
    check_holds_all_read(options, query(toml), *prior, prior->domain()->attributes);
  };
  EXPECT_NO_THROW(check("of = '(t, u)'"));
  EXPECT_REFUSED(check("of = 't'"), "what a reading of 'u' at site 's0' tells");
}

TEST_F(RegressionForecast, TheTrueAnswerUsesTheTruthsOwnParameters) {
  const Scorer scorer(query("of = '(length(t), mean(t) > 1e9)'"), prior);
  const auto answer_in = [&](const std::vector<ParameterTraits>& parameters) {
    Domain own = *prior->domain();
    own.parameters = parameters;
    return scorer.true_answer(*with_parameters_of(*prior->domain(), prior->draw(1, Key{}), own),
                              {});
  };
  EXPECT_EQ(answer_in(prior->domain()->parameters), Answer("(2, 0)"));
  EXPECT_EQ(answer_in({{"edge", {"u", "t"}}, {"length", {"t"}, ValueType::real, 7}}),
            Answer("(7, 0)"));
  EXPECT_EQ(answer_in({}), std::nullopt);
}

}  // namespace
}  // namespace sonde
