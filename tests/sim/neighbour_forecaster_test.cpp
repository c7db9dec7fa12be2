#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "sonde/sim/query/evaluator.h"
#include "support/draws.h"

namespace sonde {
namespace {

using enum Objective::Kind;
using std::numbers::pi;

constexpr Attribute level{0};
constexpr Attribute high{1};
constexpr Site only_site{0};

/// One site, with a normal `level` and whether that is `high`: above its mean of 0.
class NormalLevel final : public Belief {
 public:
  explicit NormalLevel(double sd) : sd_(sd) {}

  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const override { return domain_; }
  [[nodiscard]] std::shared_ptr<const Belief> given(std::span<const Reading>) const override {
    throw std::logic_error("a forecast by neighbours only draws worlds");
  }
  [[nodiscard]] bool certain(Attribute, Site) const override { return false; }
  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    auto bank =
        std::make_unique<StoredBank>(worlds, std::vector{ValueType::real, ValueType::binary}, 1);
    RandomStream random(key);
    const std::span<float> levels = bank->writable_reals(level, only_site);
    std::ranges::generate(levels, [&] { return static_cast<float>(sd_ * random.normal()); });
    pack_bits(worlds, bank->writable_bits(high, only_site),
              [&](std::size_t world) { return levels[world] > 0; });
    return bank;
  }

 private:
  double sd_;
  std::shared_ptr<const Domain> domain_ =
      std::make_shared<Domain>(Domain{.traits = {{ValueType::real}, {ValueType::binary}}});
};

class AttributeAtSite final : public QueryFunction {
 public:
  explicit AttributeAtSite(Attribute attribute)
      : attribute_(attribute),
        type_{attribute == high ? AnswerType::Kind::boolean : AnswerType::Kind::number} {}

  [[nodiscard]] const AnswerType& type() const override { return type_; }
  [[nodiscard]] bool uses_visited() const override { return false; }
  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site>,
                                 Arena& arena) const override {
    return only(attribute_ == high ? Column(bank.bits(high, only_site))
                                   : Column(bank.reals(level, only_site)),
                arena);
  }

 private:
  Attribute attribute_;
  AnswerType type_;
};

Probe gauge(double sd) { return {level, only_site, {.sd = sd}}; }
Probe alarm(double flip) { return {high, only_site, {.flip = flip}}; }

double coin_entropy(double chance) {
  return chance <= 0 || chance >= 1
             ? 0
             : -chance * std::log(chance) - (1 - chance) * std::log(1 - chance);
}

/// The mean of a function of a standard normal number.
template <class Function>
double normal_mean(Function function) {
  double sum = 0;
  for (int step = -800; step <= 800; ++step) {
    const double z = step / 100.0;
    sum += std::exp(-z * z / 2) / std::sqrt(2 * pi) / 100 * function(z);
  }
  return sum;
}

/// What a gauge as noisy as the level tells about `high`. It leaves a chance of Phi(z).
const double gauge_on_high = std::log(2) - normal_mean([](double z) {
                               return coin_entropy(std::erfc(z / std::sqrt(2)) / 2);
                             });

class NeighbourForecasterTest : public testing::Test {
 protected:
  /// Each call draws other worlds.
  Evaluator evaluator(Attribute answer, const Objective& objective, double sd = 1) {
    const Query query{.of = std::make_shared<AttributeAtSite>(answer),
                      .objective = objective,
                      .spread = answer == high ? Spread::few : Spread::continuous};
    return Evaluator(*std::make_shared<NormalLevel>(sd), query, {},
                     {.worlds = 2048, .estimator = Estimator::neighbours}, Key{seed++});
  }

  double score(Attribute answer, const Objective& objective, const std::vector<Probe>& probes) {
    return evaluator(answer, objective).score(Outlook::now, probes);
  }

  std::uint64_t seed = 0;
};

TEST_F(NeighbourForecasterTest, InformationMatchesClosedFormsForEveryMix) {
  const Objective learn{.kind = information};
  EXPECT_MEAN(20, score(level, learn, {gauge(1)}), std::log(2) / 2, 0.01);
  EXPECT_MEAN(20, score(level, learn, {gauge(1), gauge(1)}), std::log(3) / 2, 0.01);
  EXPECT_MEAN(20, score(level, learn, {alarm(0.2)}), std::log(2) - coin_entropy(0.2), 0.01);
  EXPECT_MEAN(20, score(high, learn, {alarm(0.2)}), std::log(2) - coin_entropy(0.2), 0.002);
  EXPECT_MEAN(20, score(high, learn, {gauge(1)}), gauge_on_high, 0.01);
  EXPECT_MEAN(20, score(high, learn, {gauge(1), alarm(0)}), std::log(2), 0.002);
  EXPECT_MEAN(20, score(level, learn, {gauge(1), alarm(0)}),
              std::log(2) / 2 + std::log(2) - gauge_on_high, 0.01);
  EXPECT_EQ(score(level, learn, {}), 0);
  EXPECT_EQ(score(high, learn, {}), 0);
}

TEST_F(NeighbourForecasterTest, ProbabilitiesMatchClosedForms) {
  const Objective name_it{.kind = probability, .top = 1};
  EXPECT_MEAN(20, score(high, name_it, {alarm(0.2)}), 0.8, 0);
  EXPECT_MEAN(20, score(high, name_it, {gauge(1)}), 0.75, 0.02);
  EXPECT_MEAN(20, score(high, {.kind = probability}, {gauge(1)}), 2.0 / 3, 0.005);
  for (const std::size_t readings : {1, 2}) {
    const std::vector<Probe> probes(readings, gauge(1));
    const double sd = 1 / std::sqrt(1 + readings);
    EXPECT_MEAN(20, score(level, {.kind = probability}, probes), 1 / (2 * std::sqrt(pi) * sd),
                0.02);
    EXPECT_MEAN(20, score(level, name_it, probes), std::erf(0.5 / sd / std::sqrt(2)), 0.05);
  }
}

// The posterior mean is normal with variance 1/2, and the divergence is ln(2)/2 - 1/4 + mean^2/2.
TEST_F(NeighbourForecasterTest, TheBestShareMatchesClosedForms) {
  EXPECT_MEAN(20, score(level, {.kind = value, .best_share = 0.5}, {gauge(1)}), 1 / std::sqrt(pi),
              0.02);
  const double outer_half =
      2 * normal_mean([](double z) { return std::abs(z) > 0.6745 ? z * z : 0; });
  EXPECT_MEAN(20, score(level, {.kind = information, .best_share = 0.5}, {gauge(1)}),
              std::log(2) / 2 - 0.25 + outer_half / 4, 0.06);
}

TEST_F(NeighbourForecasterTest, BranchesAverageToTheWhole) {
  Arena arena;
  const auto by_branch = [&](const Probe& first) {
    Evaluator scores = evaluator(high, {.kind = information});
    const std::vector<Probe> rest{alarm(0)};
    double sum = 0;
    for (const Branch& branch : scores.branches(Outlook::now, first, arena)) {
      sum += branch.chance * scores.score(branch.outlook, rest);
    }
    return sum;
  };
  EXPECT_MEAN(20, by_branch(alarm(0.2)), std::log(2), 0.005);
  EXPECT_MEAN(20, by_branch(gauge(1)), std::log(2), 0.005);

  const auto surprise_of_highest = [&] {
    Evaluator scores = evaluator(level, {.kind = value});
    const Branch highest = scores.branches(Outlook::now, gauge(1), arena).back();
    return scores.score(highest.outlook) - highest.shown() / 2;
  };
  EXPECT_MEAN(20, surprise_of_highest(), 0, 0.05);
}

TEST_F(NeighbourForecasterTest, AWindowIsASmallerSample) {
  const std::vector<Probe> probes{gauge(1)};
  EXPECT_MEAN(40, evaluator(level, {.kind = information}).score_on({1900, 500}, probes),
              std::log(2) / 2, 0.01);
}

TEST_F(NeighbourForecasterTest, UnitsChangeNothing) {
  for (const Objective& objective : {Objective{.kind = information}, {.kind = probability}}) {
    const auto in_units = [&](double unit) {
      seed = 0;
      const std::vector<Probe> probes{gauge(unit), gauge(30 * unit), alarm(0.3)};
      return evaluator(high, objective, unit).score(Outlook::now, probes);
    };
    EXPECT_NEAR(in_units(1e-6), in_units(1000), 1e-4);
  }
}

TEST_F(NeighbourForecasterTest, AConstantWorldGivesNoInformation) {
  const std::vector<Probe> probes{gauge(1), gauge(0), alarm(0.1)};
  EXPECT_EQ(evaluator(level, {.kind = information}, 0).score(Outlook::now, probes), 0);
  EXPECT_EQ(evaluator(high, {.kind = information}, 0).score(Outlook::now, probes), 0);
}

}  // namespace
}  // namespace sonde
