#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "sonde/models/acygp/homogeneous/cholesky.h"
#include "sonde/models/acygp/homogeneous/regression.h"
#include "sonde/models/acygp/kernel_space.h"
#include "support/dense_acygp.h"

namespace sonde::testing {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

MatrixXd normals(Index rows, Index columns, RandomStream& random) {
  return MatrixXd::NullaryExpr(rows, columns, [&] { return random.normal(); });
}

double distance(const MatrixXd& a, const MatrixXd& b) { return (a - b).lpNorm<Eigen::Infinity>(); }

TEST(AcygpKernel, MatchesItsFormula) {
  const auto at_two_lengths = [](Kernel kernel) {
    kernel.lengths = {3, 0.5};
    return kernel.correlations(MatrixXd{{1, 1}}, MatrixXd{{4.6, 0.2}})(0, 0);
  };
  const double root3 = std::numbers::sqrt3;
  const double root5 = std::sqrt(5);
  EXPECT_NEAR(at_two_lengths({.kind = KernelKind::rbf}), std::exp(-2), 1e-12);
  EXPECT_NEAR(at_two_lengths({.kind = KernelKind::rational_quadratic, .shape = 2}), 0.25, 1e-12);
  EXPECT_NEAR(at_two_lengths({.kind = KernelKind::matern12}), std::exp(-2), 1e-12);
  EXPECT_NEAR(at_two_lengths({.kind = KernelKind::matern32}),
              (1 + 2 * root3) * std::exp(-2 * root3), 1e-12);
  EXPECT_NEAR(at_two_lengths({.kind = KernelKind::matern52}),
              (1 + 2 * root5 + 20.0 / 3) * std::exp(-2 * root5), 1e-12);
  EXPECT_NEAR(at_two_lengths({.kind = KernelKind::spectral_mixture,
                              .waves = {{0.25, 1, {0, 0}}, {0.75, 2, {0, 0.625}}}}),
              0.25 * std::exp(-2) - 0.75 * std::exp(-0.5), 1e-12);
}

TEST(Climb, FindsTheBoundedOptimumOfRosenbrocksValley) {
  const Hill hill = [](const VectorXd& at, VectorXd& gradient) {
    const double off = at[1] - at[0] * at[0];
    gradient << 2 * (1 - at[0]) + 400 * off * at[0], -200 * off;
    return -std::pow(1 - at[0], 2) - 100 * off * off;
  };
  const Limits limits{VectorXd{{-2, -2}}, VectorXd{{0.5, 2}}};
  // Bends may be unknown, or far from the truth.
  for (MatrixXd bends : {MatrixXd(), MatrixXd{{1e-6, 0}, {0, 1e6}}, MatrixXd{{9, 8}, {8, 9}}}) {
    const Summit summit =
        climb(hill, VectorXd{{-9, 1}}, limits, {.tolerance = 1e-12, .bends = &bends});
    EXPECT_LT(distance(summit.point, VectorXd{{0.5, 0.25}}), 1e-5);
  }
}

TEST(Climb, IsShortOnAHillLikeTheLast) {
  const MatrixXd truth{{200, 30}, {30, 10}};
  VectorXd top{{0.3, -0.2}};
  int evaluations = 0;
  const Hill hill = [&](const VectorXd& at, VectorXd& gradient) {
    ++evaluations;
    gradient = truth * (top - at);
    return -gradient.dot(top - at) / 2;
  };
  const Limits limits{VectorXd{{-2, -2}}, VectorXd{{2, 2}}};
  MatrixXd bends;
  const ClimbOptions options{.tolerance = 1e-9, .curvature = 40, .level = 1e-3, .bends = &bends};
  const VectorXd start = climb(hill, VectorXd{{1, 1}}, limits, options).point;
  const int unaided = std::exchange(evaluations, 0);
  top = VectorXd{{0.1, 0.5}};
  EXPECT_LT(distance(climb(hill, start, limits, options).point, top), 1e-3);
  EXPECT_LT(evaluations, unaided);
}

TEST(Climb, LetsExceptionsThrough) {
  const Hill hill = [](const VectorXd& /*at*/, VectorXd& /*gradient*/) -> double {
    throw Interrupted();
  };
  EXPECT_THROW(std::ignore = climb(hill, VectorXd{{0}}, {VectorXd{{-1}}, VectorXd{{1}}}),
               Interrupted);
}

TEST(Cholesky, InvertsACorner) {
  RandomStream random(Key{});
  const MatrixXd root = normals(75, 150, random);
  const MatrixXd matrix = root * root.transpose();
  const Cholesky factor(matrix);
  EXPECT_LT(distance(factor.inverse() * matrix, MatrixXd::Identity(75, 75)), 1e-10);
  EXPECT_LT(distance(factor.inverse_corner(40), factor.inverse().bottomRightCorner(40, 40)), 1e-12);
}

TEST(Cholesky, HasNoDeterminantIfTheMatrixIsIndefinite) {
  MatrixXd matrix = 2 * MatrixXd::Identity(40, 40);
  matrix(35, 3) = 1;
  EXPECT_NEAR(Cholesky(matrix).log_determinant(), 38 * std::log(2) + std::log(3), 1e-12);
  matrix(35, 3) = 3;
  EXPECT_TRUE(std::isnan(Cholesky(matrix).log_determinant()));
}

// The problem is convex, so the optimum is where no weight can move downhill.
TEST(BoundedLeastSquares, MeetsTheConditionsOfAnOptimum) {
  RandomStream random(Key{});
  for (Index trial = 0; trial < 300; ++trial) {
    const Index size = 1 + trial % 7;
    const MatrixXd terms =
        normals(10, size, random) + 3 * normals(10, 1, random).replicate(1, size);
    const MatrixXd gram = terms.transpose() * terms;
    const VectorXd target = terms.transpose() * normals(10, 1, random) * 3;
    Limits limits{.least = normals(size, 1, random).array() - 0.5};
    limits.most = limits.least + (normals(size, 1, random).array() + 1).max(0).matrix();
    const VectorXd weights = bounded_least_squares(gram, target, limits);
    EXPECT_LT(distance(limits.clamp(weights + target - gram * weights), weights), 1e-8) << trial;
  }
}

/// Family c <- a, b in a table with gaps in every column.
class PanelSlopes : public ::testing::TestWithParam<KernelKind> {
 protected:
  void expect_finite_differences(ModelSpec spec, bool induced) {
    RandomStream random(Key{});
    const Laws laws = {plain_law(0.3, 0.2), plain_law(0.2, 0.3, {{0, 1}}),
                       plain_law(0.3, 0.2, {{1, -1}})};
    Observations observations = with_gaps(draw_table(laws, 45, random), 0.2, random);
    observations.noise[2].sd = 0.05;
    spec.attributes[2].kernel = GetParam();
    spec.attributes[2].length_per_input = true;
    const StandardTable table(spec, observations, 0);
    const std::vector<RowList> rows = table.rows_that_matter({6, 5, 3});
    const MatrixXd inducing = inducing_inputs(spec, table.inputs, 12);
    const std::vector<StandardLaw> standard = table.standardise(laws);
    const auto panel = induced
                           ? induced_panel(table, fill_by_inducing(table, standard, rows, inducing),
                                           rows[2], inducing)
                           : exact_panel(table, fill_exactly(table, standard, rows), rows[2]);
    const KernelSpace space(spec, 2, table.inputs);
    const Regression regression(spec, table, 2);
    const auto solve = [&](const VectorXd& at) {
      const Kernel kernel = space.kernel(at.tail(space.size()));
      Regression::Solution solution = regression.solve(panel->moments(kernel, std::exp(at[0])), 3);
      solution.law.kernel = kernel;
      return solution;
    };

    const VectorXd point = 0.2 * normals(space.size() + 1, 1, random).array() - 0.5;
    const auto [law, likelihood, tie_slope] = solve(point);
    EXPECT_LT(distance(space.point(law.kernel), point.tail(space.size())), 1e-12);
    const Slopes slopes = panel->slopes(law);
    VectorXd gradient(point.size());
    gradient << slopes.ratio * law.ratio + tie_slope, space.gradient(slopes.kernel);
    for (Index along = 0; along < point.size(); ++along) {
      const VectorXd step = 1e-5 * VectorXd::Unit(point.size(), along);
      EXPECT_NEAR(gradient[along],
                  (solve(point + step).likelihood - solve(point - step).likelihood) / 2e-5, 1e-5)
          << along;
    }
  }
};

TEST_P(PanelSlopes, MatchFiniteDifferences) { expect_finite_differences(open_spec(3), false); }

TEST_P(PanelSlopes, MatchFiniteDifferencesWithInducingPoints) {
  expect_finite_differences(open_spec(3), true);
}

TEST_P(PanelSlopes, MatchFiniteDifferencesWithFixedNumbersAndLimits) {
  ModelSpec spec = open_spec(3);
  spec.attributes[2].mean = 0.5;
  spec.attributes[2].scatter = 0.3;
  spec.edges = {{.from = 1, .to = 2, .least = -0.2}};
  expect_finite_differences(spec, false);
}

INSTANTIATE_TEST_SUITE_P(EachKernel, PanelSlopes,
                         ::testing::Values(KernelKind::rbf, KernelKind::rational_quadratic,
                                           KernelKind::matern12, KernelKind::matern32,
                                           KernelKind::matern52, KernelKind::spectral_mixture));

}  // namespace
}  // namespace sonde::testing
