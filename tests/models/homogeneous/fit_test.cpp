#include "sonde/models/acygp/fit.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "sonde/models/acygp/homogeneous/homogeneous.h"
#include "sonde/models/acygp/training_rules.h"
#include "support/dense_acygp.h"

namespace sonde::testing {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

const double gap = std::nan("");

double distance(const MatrixXd& a, const MatrixXd& b) {
  return (a - b).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

double weight(const AttributeLaw& law, std::size_t at = 0) {
  return law.parents.at(at).weights(0, 0);
}

/// a -> b -> c and a -> c.
Laws triangle() {
  Laws laws = {plain_law(0.3, 0.2), plain_law(0.25, 0.3, {{0, 0.8}}),
               plain_law(0.4, 0.1, {{0, -0.5}, {1, 1.5}})};
  laws[0].mean[0] = 10;
  laws[1].sd = 0.7;
  return laws;
}

/// Leaves nothing to learn.
ModelSpec spec_of(const Laws& laws) {
  ModelSpec spec = open_spec(laws.size());
  spec.other_edges = false;
  for (std::size_t child = 0; child < laws.size(); ++child) {
    const AttributeLaw& law = laws[child];
    AttributeSpec& told = spec.attributes[child];
    told.mean = law.mean[0];
    told.sd = law.sd;
    told.scatter = law.scatter;
    told.lengths = law.kernel.lengths;
    for (const auto& [parent, weights] : law.parents) {
      spec.edges.push_back(
          {parent, child, EdgeRule::Presence::required, weights(0, 0), weights(0, 0)});
    }
  }
  return spec;
}

Observations along_a_line(const VectorXd& places, const VectorXd& values) {
  Observations table{.inputs = MatrixXd::Zero(places.size(), 2), .values = values, .noise = {{}}};
  table.inputs.col(0) = places;
  return table;
}

class HomogeneousAcygp : public ::testing::Test {
 protected:
  RandomStream random{Key{}};
};

TEST_F(HomogeneousAcygp, PredictsAsDenseConditioningDoes) {
  const Laws laws = triangle();
  for (int trial = 0; trial < 8; ++trial) {
    Observations table = with_gaps(draw_table(laws, 30, random), 0.1 * (trial + 1), random);
    table.inputs.row(1) = table.inputs.row(0);
    table.noise[trial % 3].sd = trial % 2 * 0.4;
    const Prediction dense = condition_densely(laws, table).cells;
    for (const std::size_t inducing : {0, 30}) {
      const Prediction found = predict(spec_of(laws), laws, table, {.inducing_points = inducing});
      const double tolerance = inducing == 0 ? 1e-6 : 1e-3;  // Inducing points have a jitter.
      EXPECT_LT(distance(found.means, dense.means), tolerance) << trial;
      EXPECT_LT(distance(found.sds, dense.sds), tolerance) << trial;
    }
  }
}

TEST_F(HomogeneousAcygp, TheEStepGivesTheLikelihoodOfTheReadings) {
  const Laws laws = triangle();
  Observations table = with_gaps(draw_table(laws, 40, random), 0.3, random);
  table.noise[0].sd = 0.3;
  double standardised = condition_densely(laws, table).likelihood;
  for (const auto column : table.values.array().colwise()) {
    const auto count = static_cast<double>(column.isFinite().count());
    const double mean = column.isFinite().select(column, 0).sum() / count;
    standardised +=
        count / 2 * std::log(column.isFinite().select(column - mean, 0).square().sum() / count);
  }
  const auto likelihood = [&](std::size_t inducing) {
    return homogeneous_trainer(open_spec(3), table, {.inducing_points = inducing}, set_of(0))
        ->expect(laws);
  };
  EXPECT_NEAR(likelihood(0), standardised, 1e-8);
  EXPECT_NEAR(likelihood(40), standardised, 1e-2);
  EXPECT_LT(likelihood(15), standardised);
}

TEST_F(HomogeneousAcygp, EmEndsAtAnOptimumOfTheDenseLikelihood) {
  Observations table = with_gaps(draw_table(triangle(), 50, random), 0.2, random);
  table.noise[1].sd = 0.2;
  ModelSpec spec = with_graph(open_spec(3), {0, 1, 3});
  spec.attributes[0].mean = 10;
  spec.attributes[1].mean = spec.attributes[2].mean = 0;
  const Laws laws = fit_acygp(spec, table).laws;
  const double best = condition_densely(laws, table).likelihood;
  EXPECT_GT(best, condition_densely(triangle(), table).likelihood);
  for (std::size_t child = 0; child < 3; ++child) {
    for (const double factor : {0.9, 1.1}) {
      std::vector<Laws> others(4, laws);
      others[0][child].sd *= factor;
      others[1][child].scatter *= factor;
      others[2][child].kernel.lengths.assign(2, factor * laws[child].kernel.lengths[0]);
      for (ParentWeights& parent : others[3][child].parents) {
        parent.weights *= factor;
      }
      for (const Laws& other : others) {
        EXPECT_LT(condition_densely(other, table).likelihood, best + 0.05);
      }
    }
  }
}

TEST_F(HomogeneousAcygp, NinetyPercentIntervalsCover) {
  constexpr int tables = 40;
  Eigen::ArrayXd shares(tables);
  for (double& share : shares) {
    const Observations truth = draw_table(triangle(), 60, random);
    const Observations table = with_gaps(truth, 0.2, random);
    const Prediction found = predict(open_spec(3), fit_acygp(open_spec(3), table).laws, table);
    const auto misses = (found.means - truth.values).array().abs() > 1.645 * found.sds.array();
    share = 1 - static_cast<double>(misses.count()) /
                    static_cast<double>(table.values.array().isNaN().count());
  }
  const double error = std::sqrt((shares - shares.mean()).square().mean() / tables);
  EXPECT_NEAR(shares.mean(), 0.9, 3 * error);
}

TEST_F(HomogeneousAcygp, ScreeningFindsTheGraphsThatFittingEveryFamilyDoes) {
  Laws laws = triangle();
  laws.push_back(plain_law(0.15, 0.4, {{1, 0.3}}));
  laws.push_back(plain_law(0.2, 0.3));
  for (const Index rows : {40, 70, 110}) {
    const Observations table = draw_table(laws, rows, random);
    const Fit screened = fit_acygp(open_spec(5), table, {.structures = 3});
    const Fit full =
        fit_acygp(open_spec(5), table, {.search = SearchMethod::a_star, .structures = 3});
    EXPECT_LT(screened.families_fitted, full.families_fitted);
    for (std::size_t rank = 0; rank < 3; ++rank) {
      EXPECT_EQ(screened.structures[rank].graph, full.structures[rank].graph);
      EXPECT_NEAR(screened.structures[rank].score, full.structures[rank].score, 0.01);
    }
  }
}

TEST_F(HomogeneousAcygp, UnitsAndOriginsDoNotMatter) {
  const Observations table = with_gaps(draw_table(triangle(), 110, random), 0.1, random);
  Observations moved = table;
  moved.inputs = table.inputs.array() * 3e4 + 5e6;
  moved.values = table.values.array() * -1e-7 + 1e-4;
  for (const std::size_t inducing : {0, 40}) {
    const FitOptions options{.inducing_points = inducing};
    const auto filled = [&](const Observations& from) {
      return predict(open_spec(3), fit_acygp(open_spec(3), from, options).laws, from, options);
    };
    const Prediction plain = filled(table);
    const Prediction other = filled(moved);
    EXPECT_LT(distance((other.means.array() - 1e-4) / -1e-7, plain.means), 1e-3);
    EXPECT_LT(distance(other.sds / 1e-7, plain.sds), 1e-3);
  }
}

TEST_F(HomogeneousAcygp, KeepsFixedNumbersAndLimits) {
  const Observations table = with_gaps(draw_table(triangle(), 60, random), 0.1, random);
  ModelSpec spec = with_graph(open_spec(3), {0, 1, 3});
  spec.attributes[0].mean = 9.5;
  spec.attributes[0].scatter = 0;
  spec.attributes[1].sd = 0.6;
  spec.attributes[2].lengths = {0.3, 0.7};
  spec.edges.push_back({.from = 0, .to = 1, .least = 0.7, .most = 0.7});
  spec.edges.push_back({.from = 0, .to = 2, .least = 0});
  const Laws laws = fit_acygp(spec, table).laws;
  EXPECT_EQ(laws[0].mean[0], 9.5);
  EXPECT_EQ(laws[0].scatter, 0);
  EXPECT_EQ(laws[1].sd, 0.6);
  EXPECT_EQ(laws[2].kernel.lengths, spec.attributes[2].lengths);
  EXPECT_EQ(weight(laws[1]), 0.7);
  EXPECT_EQ(weight(laws[2], 0), 0);
  EXPECT_GT(weight(laws[2], 1), 1);
}

TEST_F(HomogeneousAcygp, ANoisyParentKeepsItsWeight) {
  Observations table =
      draw_table({plain_law(0.3, 0.5), plain_law(0.3, 0.1, {{0, 1}})}, 250, random);
  table.values.col(0) += VectorXd::NullaryExpr(250, [&] { return 0.5 * random.normal(); });
  const ModelSpec spec = with_graph(open_spec(2), {0, 1});
  EXPECT_LT(weight(fit_acygp(spec, table).laws[1]), 0.65);  // Half of what varies is error.
  table.noise[0].sd = 0.5;
  EXPECT_NEAR(weight(fit_acygp(spec, table).laws[1]), 1, 0.25);
}

TEST_F(HomogeneousAcygp, ARarelyReadAttributeFindsItsParent) {
  const Observations truth =
      draw_table({plain_law(0.1, 0.5), plain_law(0.5, 0.2, {{0, 1}})}, 300, random);
  for (const bool known : {false, true}) {
    Observations table = truth;
    table.values.col(1).tail(275).setConstant(gap);
    ModelSpec spec = open_spec(2);
    spec.attributes[0].known = known;
    const Laws laws = fit_acygp(spec, table).laws;
    EXPECT_NEAR(weight(laws[1]), 1, 0.2);
    EXPECT_LT((predict(spec, laws, table).means - truth.values).norm() / std::sqrt(275), 0.5);
  }
}

TEST_F(HomogeneousAcygp, AChildReadOnlyWhereItsParentIsHighHasTheRightMean) {
  Laws laws = {plain_law(0.1, 0.5), plain_law(0.05, 0.1, {{0, 2}})};
  laws[1].sd = 0.1;
  Observations table = draw_table(laws, 150, random);
  table.values.col(1) = (table.values.col(0).array() > 0.3).select(table.values.col(1), gap);
  EXPECT_NEAR(fit_acygp(with_graph(open_spec(2), {0, 1}), table).laws[1].mean[0], 0, 0.2);
}

TEST_F(HomogeneousAcygp, InducingPointsComeCloseToTheExactFit) {
  const Observations table = with_gaps(draw_table(triangle(), 200, random), 0.15, random);
  const ModelSpec spec = with_graph(open_spec(3), {0, 1, 3});
  const FitOptions few{.inducing_points = 70};
  const Fit fit = fit_acygp(spec, table, few);
  EXPECT_EQ(fit.inducing_points, 70);
  const Prediction exact = predict(spec, fit_acygp(spec, table).laws, table);
  const Prediction induced = predict(spec, fit.laws, table, few);
  EXPECT_LT(distance(induced.means, exact.means), 0.1);
  EXPECT_LT(distance(induced.sds, exact.sds), 0.05);
}

TEST_F(HomogeneousAcygp, ALargeSmoothTableGetsTheOptimumAndATightBoundOnItsScore) {
  Observations table = draw_table({plain_law(0.4, 0.2)}, 650, random);
  table.values.array() -= table.values.mean();
  table.values *= std::sqrt(650) / table.values.norm();
  Fit fit = fit_acygp(open_spec(1), table);
  const double exact = condition_densely(fit.laws, table).likelihood;
  EXPECT_LE(fit.structures[0].score, exact + 1e-6);
  EXPECT_GT(fit.structures[0].score, exact - 0.02);
  const double length = fit.laws[0].kernel.lengths[0];
  for (const double factor : {0.995, 1.005}) {
    fit.laws[0].kernel.lengths.assign(2, factor * length);
    EXPECT_LT(condition_densely(fit.laws, table).likelihood, exact);
  }
}

TEST_F(HomogeneousAcygp, ALongTableHasItsGraphLearnedFromASample) {
  constexpr Index rows = 9000;
  const auto errors = [&] { return VectorXd::NullaryExpr(rows, [&] { return random.normal(); }); };
  const Eigen::ArrayXd places = Eigen::ArrayXd::LinSpaced(rows, 0, 10);
  Observations table = along_a_line(places, places.sin().matrix() + 0.5 * errors());
  table.values.conservativeResize(rows, 2);
  table.values.col(1) = 2 * table.values.col(0) + (2 * places).cos().matrix() + 0.1 * errors();
  table.noise.resize(2);
  const Fit fit = fit_acygp(open_spec(2), with_gaps(table, 0.05, random), {.inducing_points = 25});
  EXPECT_TRUE(fit.sampled);
  EXPECT_NEAR(weight(fit.laws[1]), 2, 0.01);
  EXPECT_NEAR(fit.laws[1].scatter, 0.1, 0.005);
}

TEST_F(HomogeneousAcygp, LearnsALengthForEachInputIfAsked) {
  Laws laws = {plain_law(0.1, 0.1)};
  laws[0].kernel.lengths[1] = 0.6;
  ModelSpec spec = open_spec(1);
  spec.attributes[0].length_per_input = true;
  const Kernel kernel = fit_acygp(spec, draw_table(laws, 200, random)).laws[0].kernel;
  EXPECT_NEAR(kernel.lengths[0], 0.1, 0.03);
  EXPECT_NEAR(kernel.lengths[1], 0.6, 0.2);
}

TEST_F(HomogeneousAcygp, ASpectralMixtureCarriesWavesPastTheData) {
  const Eigen::ArrayXd days = Eigen::ArrayXd::LinSpaced(130, 0, 129);
  const VectorXd truth = (2 * std::numbers::pi * days / 7).sin() + 2 * (days / 5).cos();
  Observations table =
      along_a_line(days, truth + VectorXd::NullaryExpr(130, [&] { return 0.1 * random.normal(); }));
  table.values.bottomRows(30).setConstant(gap);
  ModelSpec spec = open_spec(1);
  spec.attributes[0].kernel = KernelKind::spectral_mixture;
  const Prediction found = predict(spec, fit_acygp(spec, table).laws, table);
  EXPECT_LT(distance(found.means.bottomRows(30), truth.tail(30)), 0.3);
}

TEST_F(HomogeneousAcygp, FewOrEqualReadingsLeaveRealUncertainty) {
  const VectorXd apart{{0, 1, 2, 10}};
  const VectorXd hovering{{0, 0, 0, 10}};
  for (const KernelKind kernel :
       {KernelKind::rbf, KernelKind::rational_quadratic, KernelKind::spectral_mixture}) {
    ModelSpec spec = open_spec(1);
    spec.attributes[0].kernel = kernel;
    for (const VectorXd& places : {apart, hovering}) {
      for (const VectorXd& values :
           {VectorXd{{7, gap, gap, gap}}, VectorXd{{7, 7, 7, gap}}, VectorXd{{0, 0, 0, gap}},
            VectorXd{{1.2, gap, 1.4, gap}}, VectorXd{{gap, gap, gap, gap}}}) {
        const Observations table = along_a_line(places, values);
        for (const std::size_t inducing : {0, 2}) {
          const FitOptions options{.inducing_points = inducing};
          const Prediction found =
              predict(spec, fit_acygp(spec, table, options).laws, table, options);
          EXPECT_TRUE(found.means.allFinite() && found.sds.allFinite()) << values;
          EXPECT_NEAR(found.means(3), std::isnan(values[0]) ? 0 : values[0], 0.2) << values;
          EXPECT_GT(found.sds(3), 0.1) << values;
        }
      }
    }
  }
}

TEST_F(HomogeneousAcygp, TakesEmptyConstantAndCopiedColumns) {
  Observations table = draw_table(Laws(4, plain_law(0.3, 0.2)), 40, random);
  const double hidden = table.values(0, 0);
  table.values.col(1) = 32 + 1.8 * table.values.col(0).array();
  table.values.col(2).setConstant(7);
  table.values.col(3).setConstant(gap);
  table.values(0, 0) = gap;
  const Fit fit = fit_acygp(open_spec(4), table);
  const Graph& graph = fit.structures[0].graph;
  EXPECT_TRUE(graph == Graph({0, 1, 0, 0}) || graph == Graph({2, 0, 0, 0}));
  const Prediction found = predict(open_spec(4), fit.laws, table);
  EXPECT_NEAR(found.means(0, 0), hidden, 0.02);
  EXPECT_TRUE(found.means.allFinite());
  EXPECT_GT(found.sds.col(3).minCoeff(), 0.5);
}

TEST_F(HomogeneousAcygp, TakesATableWithNoRows) {
  const Observations table{.inputs = MatrixXd(0, 2), .values = MatrixXd(0, 2), .noise = {{}, {}}};
  EXPECT_EQ(fit_acygp(open_spec(2), table).laws[1].sd, 1);
}

TEST_F(HomogeneousAcygp, RefusesAGapInAKnownColumnAndStopsWhenAsked) {
  const Observations table = with_gaps(draw_table(triangle(), 20, random), 0.3, random);
  ModelSpec spec = open_spec(3);
  const std::atomic<bool> stop = true;
  EXPECT_THROW(std::ignore = fit_acygp(spec, table, {.interrupt = &stop}), Interrupted);
  spec.attributes[0].known = true;
  EXPECT_THROW(std::ignore = fit_acygp(spec, table), InputError);
}

}  // namespace
}  // namespace sonde::testing
