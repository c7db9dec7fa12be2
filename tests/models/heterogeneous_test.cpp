#include "sonde/models/acygp/heterogeneous/heterogeneous.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "support/mixed_tables.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using Eigen::Index;
using testing::MixedModel;
using testing::with_gaps;
using Type = AttributeType;

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
constexpr auto required = EdgeRule::Presence::required;

double weight(const Fit& fit, std::size_t child, Index latent = 0) {
  return fit.laws[child].parents.at(0).weights(latent, 0);
}

TEST(Heterogeneous, RecoversEdgesAndWeightsOfEveryType) {
  const MixedModel model = testing::every_type();
  RandomStream random(Key{1});
  const Fit fit = fit_acygp(model.spec, with_gaps(model.draw(700, random), 0.1, random));
  const Graph& graph = fit.structures[0].graph;
  std::size_t edges = 0;
  for (std::size_t child = 1; child < graph.size(); ++child) {
    const auto& [parent, weights] = model.laws[child].parents[0];
    EXPECT_TRUE(has_member(graph[child], parent) || has_member(graph[parent], child)) << child;
    if (graph[child] == set_of(parent)) {
      EXPECT_NEAR(weight(fit, child) / weights(0, 0), 1, 0.4) << child;
    }
    edges += size_of(graph[child]);
  }
  EXPECT_LE(edges + size_of(graph[0]), 6);
}

// Squared errors average to the stated variances, and a label is right as often as its sd says.
TEST(Heterogeneous, FilledCellsAreCalibrated) {
  const MixedModel model = testing::every_type();
  RandomStream random(Key{2});
  const Observations truth = model.draw(800, random);
  const Observations table = with_gaps(truth, 0.3, random);
  const Prediction filled = predict(model.spec, fit_acygp(model.spec, table).laws, table);
  for (Index at = 0; at < table.values.cols(); ++at) {
    const auto hidden = table.values.col(at).array().isNaN().cast<double>();
    const Eigen::ArrayXd errors = (filled.means - truth.values).col(at).cwiseAbs();
    const Eigen::ArrayXd sds = filled.sds.col(at);
    const Type type = model.spec.attributes[at].type;
    if (type == Type::category) {  // The likeliest label's chance is nearly always over a half.
      const double stated = (0.5 - (0.25 - sds.square()).max(0).sqrt()).sum();
      EXPECT_NEAR(static_cast<double>((errors > 0).count()), stated, 4 * std::sqrt(stated));
    } else if (type == Type::binary) {
      EXPECT_NEAR(errors.square().sum() / sds.square().sum(), 1, 0.35);
    } else {
      const double covered = (hidden * (errors < 1.645 * sds).cast<double>()).sum() / hidden.sum();
      EXPECT_NEAR(covered, 0.9, 4 * std::sqrt(0.09 / hidden.sum())) << at;
    }
  }
}

TEST(Heterogeneous, AgreesWithTheHomogeneousModelOnNormalAttributes) {
  MixedModel model;
  model.add(Type::normal, {}).add(Type::normal, {.sd = 0.5}).from(0, 0.8);
  RandomStream random(Key{3});
  const Observations complete = model.draw(120, random);
  model.spec.edges = {{.from = 0, .to = 1, .presence = required}};
  const Fit exact = fit_acygp(model.spec, complete);
  const auto trainer = heterogeneous_trainer(model.spec, complete, {});
  const AttributeLaw law = trainer->maximise(1, set_of(0));
  EXPECT_NEAR(law.parents[0].weights(0, 0), weight(exact, 1), 0.01);
  EXPECT_NEAR(law.scatter, exact.laws[1].scatter, 0.01);
  EXPECT_NEAR(law.sd, exact.laws[1].sd, 0.05);

  const Observations table = with_gaps(complete, 0.25, random);
  const Prediction expected = predict(model.spec, model.laws, table);
  const Prediction found = predict_heterogeneous(model.spec, model.laws, table, {});
  EXPECT_LT((found.means - expected.means).cwiseAbs().maxCoeff(), 0.1);
  EXPECT_LT((found.sds - expected.sds).cwiseAbs().maxCoeff(), 0.08);
}

TEST(Heterogeneous, AChildInformsItsUnreadParentByBayesRule) {
  MixedModel model;
  model.add(Type::binary, {.mean = -4, .sd = 0})
      .add(Type::normal, {.sd = 0.6, .scatter = 0.8})
      .from(0, 3);
  AttributeSpec& child = model.spec.attributes[1];
  child.mean = 0;
  child.sd = 0.6;
  child.scatter = 0.8;
  child.lengths = {1, 1};
  model.spec.edges = {{.from = 0, .to = 1, .presence = required, .least = 3, .most = 3}};
  const Observations table{.inputs = Eigen::MatrixXd::Zero(1, 2),
                           .values = Eigen::RowVector2d(unknown, 3),
                           .noise = {{}, {}}};
  EXPECT_NEAR(predict(model.spec, model.laws, table).means(0, 0), 1 / (1 + std::exp(4 - 4.5)), 0.1);
}

TEST(Heterogeneous, FlippedReadingsOfAParentDoNotWeakenItsWeight) {
  MixedModel model;
  model.add(Type::binary, {}).add(Type::normal, {.sd = 0.5, .scatter = 0.5}).from(0, 2);
  model.spec.edges = {{.from = 0, .to = 1, .presence = required}};
  RandomStream random(Key{4});
  const Observations truth = model.draw(800, random);
  Observations table = truth;
  table.noise[0].flip = 0.2;
  for (double& value : table.values.col(0)) {
    value = random.uniform() < 0.2 ? 1 - value : value;
  }
  const Fit fit = fit_acygp(model.spec, table);
  EXPECT_NEAR(weight(fit, 1), 2, 0.4);  // Readings taken at their word would give 1.1.
  const Prediction cleaned = predict(model.spec, fit.laws, table);
  EXPECT_LT((cleaned.means - truth.values).col(0).cwiseAbs2().mean(), 0.06);
}

TEST(Heterogeneous, SeparationGivesNoCertainty) {
  MixedModel model;
  model.add(Type::binary, {}).add(Type::binary, {});
  model.spec.edges = {{.from = 0, .to = 1, .presence = required}};
  RandomStream random(Key{5});
  Observations table = model.draw(30, random);
  table.values.col(1) = table.values.col(0);
  table.values(0, 1) = unknown;
  const Fit fit = fit_acygp(model.spec, table);
  EXPECT_NEAR(weight(fit, 1), 5.5, 2.5);
  const double doubt =
      std::abs(predict(model.spec, fit.laws, table).means(0, 1) - table.values(0, 0));
  EXPECT_GT(doubt, 0.01);
  EXPECT_LT(doubt, 0.2);
}

TEST(Heterogeneous, HonoursLimitsAndFixedNumbers) {
  MixedModel model;
  model.add(Type::normal, {.mean = 5}).add(Type::count, {.mean = -2}).from(0, 0.6);
  model.add(Type::category, {.mean = 0}).from(0, 0.3);
  RandomStream random(Key{6});
  const Observations table = model.draw(200, random);
  ModelSpec spec = model.spec;
  spec.other_edges = false;
  spec.attributes[1].mean = 0.25;
  spec.attributes[1].sd = 0.7;
  spec.attributes[1].scatter = 0;
  spec.attributes[1].lengths = {0.3, 0.3};
  spec.edges = {{.from = 0, .to = 1, .presence = required, .least = 0.3, .most = 0.3},
                {.from = 0, .to = 2, .presence = required, .least = 0, .to_label = 2}};
  Fit fit = fit_acygp(spec, table);
  EXPECT_EQ(weight(fit, 1), 0.3);
  EXPECT_EQ(fit.laws[1].mean[0], 0.25);
  EXPECT_EQ(fit.laws[1].sd, 0.7);
  EXPECT_EQ(fit.laws[1].scatter, 0);
  EXPECT_EQ(fit.laws[1].kernel.lengths, spec.attributes[1].lengths);
  EXPECT_GE(weight(fit, 2, 1), 0);  // Against the data, the last label must gain the most.
  EXPECT_GE(weight(fit, 2, 1), weight(fit, 2, 0) - 1e-8);

  spec = model.spec;
  spec.edges = {{.from = 0, .to = 1, .presence = required, .most = 0.2},
                {.from = 0, .to = 2, .presence = required, .least = 0.5, .to_label = 0}};
  spec.other_edges = false;
  fit = fit_acygp(spec, table);
  EXPECT_NEAR(weight(fit, 1), 0.2, 1e-8);
  EXPECT_LE(fit.laws[2].parents[0].weights.maxCoeff(), -0.5);
}

TEST(Heterogeneous, AnswersDoNotDependOnUnitsOrOrigin) {
  MixedModel model = testing::every_type();
  RandomStream random(Key{7});
  Observations table = with_gaps(model.draw(200, random), 0.05, random);
  const Fit fit = fit_acygp(model.spec, table);
  const Prediction filled = predict(model.spec, fit.laws, table);

  table.inputs = 5000 * table.inputs.array() + 4e6;
  table.values.col(0) = 1e-3 * table.values.col(0).array() + 273;
  table.values.col(3) /= 100;
  model.spec.attributes[3].whole = 1;
  table.values.col(4) *= 1e6;
  const Fit again = fit_acygp(model.spec, table);
  EXPECT_EQ(again.structures[0].graph, fit.structures[0].graph);
  EXPECT_NEAR(again.structures[0].score, fit.structures[0].score, 0.05);
  const Prediction refilled = predict(model.spec, again.laws, table);
  EXPECT_LT((refilled.means - filled.means).col(1).cwiseAbs().maxCoeff(), 0.02);
  EXPECT_LT((100 * refilled.sds - filled.sds).col(3).cwiseAbs().maxCoeff(), 0.5);
}

TEST(Heterogeneous, ConstantAndEmptyColumnsStayFiniteAndUncertain) {
  const MixedModel model = testing::every_type();
  for (const Index readings : {0, 1, 8}) {
    for (const bool hovering : {false, true}) {
      RandomStream random(Key{8});
      Observations table = model.draw(9, random);
      table.values.setConstant(unknown);
      table.values.topRows(readings).rowwise() = Eigen::RowVectorXd{{7, 1, 0, 0, 7, 0}};
      if (hovering) {
        table.inputs.topRows(8).setZero();
      }
      const Prediction filled = predict(model.spec, fit_acygp(model.spec, table).laws, table);
      EXPECT_TRUE(filled.means.allFinite() && filled.sds.allFinite()) << readings;
      EXPECT_GT(filled.sds.row(8).minCoeff(), 0.01) << readings << '\n' << filled.sds.row(8);
    }
  }
}

TEST(Heterogeneous, RefusesAValueThatItsTypeCannotHave) {
  const MixedModel model = testing::every_type();
  RandomStream random(Key{9});
  Observations table = model.draw(10, random);
  table.values(2, 4) = 0;
  EXPECT_REFUSED(fit_acygp(model.spec, table), "'value4' cannot be 0, as it is in row 3");
}

}  // namespace
}  // namespace sonde
