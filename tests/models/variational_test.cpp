#include "sonde/models/acygp/heterogeneous/variational.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "support/mixed_tables.h"

namespace sonde {
namespace {

using Eigen::Index;
using testing::MixedModel;
using Type = AttributeType;

constexpr SettleOptions precisely{.learn_weights = false, .tolerance = 1e-12};

/// The last attribute of a table, with the numbers of its law.
struct LastFamily {
  LastFamily(const MixedModel& model, const Observations& observations,
             const LayoutOptions& layout = {})
      : table(model.spec, observations),
        problem(table, model.laws.size() - 1, layout),
        family(first_guess(problem)) {
    const AttributeLaw& law = model.laws.back();
    problem.regressors = problem.weights.standardise(table.plain_terms());
    family.parents = parents_in(law);
    family.kernel = law.kernel;
    family.sd = law.sd;
    family.scatter = law.scatter;
    family.coefficients = problem.weights.coefficients(law);
  }

  MixedTable table;
  ChildProblem problem;
  FamilyPosterior family;
};

struct Sensed {
  Type type;
  Noise noise;
};

class Variational : public ::testing::TestWithParam<Sensed> {};

INSTANTIATE_TEST_SUITE_P(Types, Variational,
                         ::testing::Values(Sensed{Type::normal, {.sd = 0.3}},
                                           Sensed{Type::positive}, Sensed{Type::fraction},
                                           Sensed{Type::binary},
                                           Sensed{Type::binary, {.flip = 0.2}},
                                           Sensed{Type::category},
                                           Sensed{Type::category, {.flip = 0.2}},
                                           Sensed{Type::count}, Sensed{Type::count, {.sd = 0.5}}),
                         [](const auto& each) { return std::to_string(each.index); });

TEST_P(Variational, BoundIsJustBelowTheLikelihoodOfTwoReadings) {
  const auto [type, noise] = GetParam();
  MixedModel model;
  model.add(type, {.mean = type == Type::fraction ? -3 : 0.5, .length = 0.5, .scatter = 0.7});
  const AttributeLaw& law = model.laws[0];
  const ValueLaw value_law(model.spec.attributes[0], law.scatter);
  RandomStream random(Key{1});
  for (int repeat = 0; repeat < 4; ++repeat) {
    Observations table = model.draw(2, random);
    table.noise = {noise};
    const ReadingLikelihood first(value_law, table.values(0), noise);
    const ReadingLikelihood second(value_law, table.values(1), noise);
    const double correlation = law.kernel.correlations(table.inputs, table.inputs)(0, 1);

    // The trapezium rule, over two standard normal numbers for each latent value.
    const std::size_t latents = value_law.latents();
    const int side = latents == 1 ? 61 : 15;
    const double width = 11.0 / side;
    double exact = 0;
    std::vector<double> here(latents);
    std::vector<double> there(latents);
    for (int point = 0; point < std::pow(side, 2 * latents); ++point) {
      double weight = 1;
      for (int left = point, j = 0; j < std::ssize(here); ++j, left /= side * side) {
        const double a = width * (left % side - (side - 1) / 2.0);
        const double b = width * (std::div(left, side).quot % side - (side - 1) / 2.0);
        weight *= width * width * std::exp(-(a * a + b * b) / 2) / (2 * std::numbers::pi);
        here[j] = law.mean[j] + a;
        there[j] = law.mean[j] + correlation * a + std::sqrt(1 - correlation * correlation) * b;
      }
      exact += weight * std::exp(first.at(here) + second.at(there));
    }

    LastFamily last(model, table);
    settle(last.problem, last.family, precisely);
    EXPECT_LT(last.family.bound, std::log(exact) + (latents == 1 ? 1e-5 : 5e-3));
    EXPECT_GT(last.family.bound, std::log(exact) - (type == Type::normal ? 1e-5 : 0.06));
  }
}

TEST_P(Variational, GradientMatchesFiniteDifferences) {
  const auto [type, noise] = GetParam();
  MixedModel model;
  model.add(Type::normal, {}).add(type, {.mean = type == Type::fraction ? -3 : 0.5}).from(0, 0.8);
  RandomStream random(Key{2});
  Observations table = model.draw(60, random);
  table.noise[1] = noise;
  for (const LayoutOptions layout :
       {LayoutOptions{}, {.block_rows = 25}, {.inducing_points = 15}}) {
    LastFamily last(model, table, layout);
    BoundGradient gradient;
    settle(last.problem, last.family, {.tolerance = 1e-12}, &gradient);
    const auto slope = [&](auto number) {
      constexpr double nudge = 1e-3;
      double change = 0;
      for (const double sign : {-1, 1}) {
        FamilyPosterior nudged = last.family;
        number(nudged) *= std::exp(sign * nudge);
        settle(last.problem, nudged, {.tolerance = 1e-12});
        change += sign * (nudged.bound + WeightSpace::log_prior(nudged.coefficients));
      }
      return change / (2 * nudge);
    };
    EXPECT_NEAR(gradient.process.sd, slope([](auto& family) -> double& { return family.sd; }),
                5e-3);
    EXPECT_NEAR(gradient.scatter, slope([](auto& family) -> double& { return family.scatter; }),
                5e-3);
    EXPECT_NEAR(gradient.process.kernel[1],
                slope([](auto& family) -> double& { return family.kernel.lengths[1]; }), 5e-3);
  }
}

TEST(InducingPoints, EnoughOfThemGiveTheExactPosterior) {
  MixedModel model;
  model.add(Type::binary, {.sd = 2, .length = 0.3});
  RandomStream random(Key{3});
  Observations table = model.draw(300, random);
  table.noise[0].flip = 0.1;
  const auto cavities = [&](const LayoutOptions& layout) {
    LastFamily last(model, table, layout);
    settle(last.problem, last.family, precisely);
    return cavities_of(last.problem.layout, last.family.kernel, last.family.sd,
                       process_sites(last.problem, last.family));
  };
  const RowMoments exact = cavities({.block_rows = 300});
  const RowMoments induced = cavities({.inducing_points = 70});
  EXPECT_LT((exact.means - induced.means).abs().maxCoeff(), 0.01);
  EXPECT_LT((exact.variances - induced.variances).abs().maxCoeff(), 0.01);
}

}  // namespace
}  // namespace sonde
