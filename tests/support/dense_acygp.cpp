#include "dense_acygp.h"

#include <cmath>
#include <string>

#include "sonde/models/acygp/homogeneous/cholesky.h"
#include "sonde/models/acygp/places.h"

namespace sonde::testing {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

MatrixXd residual_covariance(const AttributeLaw& law, const MatrixXd& inputs) {
  return law.sd * law.sd * law.kernel.correlations(inputs, inputs) +
         law.scatter * law.scatter * MatrixXd::Identity(inputs.rows(), inputs.rows());
}

}  // namespace

ModelSpec open_spec(std::size_t attributes) {
  ModelSpec spec{.inputs = {{"x"}, {"y"}}};
  for (std::size_t at = 0; at < attributes; ++at) {
    spec.attributes.push_back({.name = std::string(1, static_cast<char>('a' + at))});
  }
  return spec;
}

AttributeLaw plain_law(double length, double scatter,
                       const std::vector<std::pair<std::size_t, double>>& parents) {
  AttributeLaw law{
      .mean = VectorXd::Zero(1), .kernel = {.lengths = {length, length}}, .scatter = scatter};
  for (const auto& [parent, weight] : parents) {
    law.parents.push_back({parent, MatrixXd::Constant(1, 1, weight)});
  }
  return law;
}

Observations draw_table(const Laws& laws, Index rows, RandomStream& random) {
  Observations table{.inputs = MatrixXd::NullaryExpr(rows, 2, [&] { return random.uniform(); }),
                     .values = MatrixXd(rows, laws.size()),
                     .noise = std::vector<Noise>(laws.size())};
  for (Index child = 0; child < table.values.cols(); ++child) {
    const AttributeLaw& law = laws[child];
    const MatrixXd covariance = residual_covariance(law, table.inputs);
    const VectorXd normals = VectorXd::NullaryExpr(rows, [&] { return random.normal(); });
    VectorXd values = covariance * Cholesky(covariance).back_substitute(normals);
    for (const auto& [parent, weights] : law.parents) {
      values += weights(0, 0) * table.values.col(static_cast<Index>(parent));
    }
    table.values.col(child) = values.array() + law.mean[0];
  }
  return table;
}

DenseConditional condition_densely(const Laws& laws, const Observations& table) {
  const Index rows = table.rows();
  const Index cells = table.values.size();
  MatrixXd weights = MatrixXd::Zero(cells, cells);
  MatrixXd covariance = MatrixXd::Zero(cells, cells);
  VectorXd mean(cells);
  VectorXd errors(cells);
  for (Index child = 0; child < table.values.cols(); ++child) {
    const AttributeLaw& law = laws[child];
    covariance.block(child * rows, child * rows, rows, rows) =
        residual_covariance(law, table.inputs);
    mean.segment(child * rows, rows).setConstant(law.mean[0]);
    errors.segment(child * rows, rows).setConstant(std::pow(table.noise[child].sd, 2));
    for (const auto& [parent, weight] : law.parents) {
      weights.block(child * rows, static_cast<Index>(parent) * rows, rows, rows)
          .diagonal()
          .setConstant(weight(0, 0));
    }
  }
  MatrixXd effects = MatrixXd::Identity(cells, cells);
  for (std::size_t path = 1; path < laws.size(); ++path) {
    effects = MatrixXd::Identity(cells, cells) + weights * effects;
  }
  mean = effects * mean;
  covariance = effects * covariance * effects.transpose();

  RowList read;
  for (Index cell = 0; cell < cells; ++cell) {
    if (!std::isnan(table.values(cell))) {
      read.push_back(cell);
    }
  }
  const Cholesky factor(covariance(read, read) + MatrixXd(errors(read).asDiagonal()));
  const MatrixXd cross = factor.whiten(covariance(read, Eigen::all));
  const VectorXd surprises = factor.whiten((table.values.reshaped() - mean)(read));
  mean += cross.transpose() * surprises;
  const VectorXd variances = covariance.diagonal() - cross.colwise().squaredNorm().transpose();
  return {.cells = {.means = mean.reshaped(rows, laws.size()),
                    .sds = variances.cwiseMax(0).cwiseSqrt().reshaped(rows, laws.size())},
          .likelihood = -(factor.log_determinant() + surprises.squaredNorm()) / 2};
}

}  // namespace sonde::testing
