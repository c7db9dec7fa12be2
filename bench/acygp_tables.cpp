#include "acygp_tables.h"

#include <cmath>
#include <string>

#include "sonde/core/random.h"

namespace sonde::bench {
namespace {

/// A sum of random waves, whose correlations are those of an RBF kernel.
Eigen::VectorXd draw_process(const Eigen::MatrixXd& inputs, double length, RandomStream& random) {
  constexpr int waves = 300;
  Eigen::ArrayXf sum = Eigen::ArrayXf::Zero(inputs.rows());
  for (int wave = 0; wave < waves; ++wave) {
    const Eigen::Vector2d frequency{random.normal(), random.normal()};
    const Eigen::ArrayXf phases = (inputs * frequency / length).cast<float>();
    sum += static_cast<float>(random.normal()) * phases.cos();
    sum += static_cast<float>(random.normal()) * phases.sin();
  }
  return sum.cast<double>() / std::sqrt(waves);
}

}  // namespace

SimulatedTable simulated_table(std::size_t attributes, Eigen::Index rows, double missing,
                               std::uint64_t seed) {
  RandomStream random(Key{.low = seed});
  SimulatedTable result{
      .spec = {.inputs = {{"x"}, {"y"}}},
      .table = {.inputs = Eigen::MatrixXd::NullaryExpr(rows, 2, [&] { return random.uniform(); }),
                .noise = std::vector<Noise>(attributes)},
      .truth = Eigen::MatrixXd(rows, attributes),
      .graph = Graph(attributes)};
  for (Eigen::Index child = 0; child < result.truth.cols(); ++child) {
    result.spec.attributes.push_back({.name = "a" + std::to_string(child)});
    auto values = result.truth.col(child);
    values = draw_process(result.table.inputs, 0.08 + 0.22 * random.uniform(), random);
    const double scatter = 0.1 + 0.3 * random.uniform();
    for (double& value : values) {
      value += scatter * random.normal();
    }
    for (Eigen::Index parent = 0; parent < child; ++parent) {
      if (random.below(child + 1) < 2) {
        result.graph[child] |= set_of(parent);
        const double sign = random.below(2) == 0 ? 1 : -1;
        values += sign * (0.3 + 0.7 * random.uniform()) * result.truth.col(parent);
      }
    }
  }
  result.table.values = result.truth.unaryExpr(
      [&](double value) { return random.uniform() < missing ? std::nan("") : value; });
  return result;
}

}  // namespace sonde::bench
