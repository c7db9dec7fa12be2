#include "sonde/models/graph_field/graph_field.h"

#include <Eigen/Dense>
#include <cmath>

#include "sonde/sim/world/precision.h"
#include "sonde/sim/world/site_graph.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::uint32_t graph_nodes = 30;
constexpr double graph_mean = 0.3;

/// Three tangled components, of the nodes that leave 0, 1 and 2 when divided by 3, less the last
/// node, which is alone.
std::vector<SiteEdge> tangled_edges() {
  RandomStream random(Key{7});
  std::vector<SiteEdge> edges;
  for (std::uint32_t to = 3; to + 1 < graph_nodes; ++to) {
    for (std::uint32_t from = to % 3; from < to; from += 3) {
      if (from + 3 == to || random.uniform() < 0.3) {
        edges.push_back({from, to, from % 2 == 0 ? 1 : 0.1 + 3 * random.uniform()});
      }
    }
  }
  return edges;
}

std::shared_ptr<const Belief> field_on(std::span<const SiteEdge> edges, double ridge,
                                       double noise) {
  auto domain = std::make_shared<Domain>();
  for (std::uint32_t node = 0; node < graph_nodes; ++node) {
    domain->sites.add(std::to_string(node));
  }
  domain->add_attribute("a", {.type = ValueType::real});
  domain->add_attribute("b", {.type = ValueType::real});
  domain->edges.emplace(edges.begin(), edges.end());
  const ModelKind kind = graph_field_model();
  const Value given = Value::Map{{"ridge", ridge}, {"mean", graph_mean}, {"noise", noise}};
  return kind.make(Options(kind.options, given), domain);
}

Reading node_reading(std::uint32_t node, double value, double sd = 0) {
  return {{Attribute{0}, Site{node}, {.sd = sd}}, value};
}

/// The posterior, by inverting its precision over the nodes that are not certain.
struct DenseField {
  DenseField(double ridge, double noise, std::span<const Reading> readings) {
    precision = ridge * MatrixXd::Identity(graph_nodes, graph_nodes);
    for (const auto& [from, to, weight] : tangled_edges()) {
      const VectorXd step = VectorXd::Unit(graph_nodes, from) - VectorXd::Unit(graph_nodes, to);
      precision += weight * step * step.transpose();
    }
    VectorXd pull = VectorXd::Constant(graph_nodes, ridge * graph_mean);
    VectorXd free = VectorXd::Ones(graph_nodes);
    means = VectorXd::Zero(graph_nodes);
    for (const auto& [probe, value] : readings) {
      const auto node = static_cast<Eigen::Index>(probe.site);
      if (const double sd = std::max(noise, probe.noise.sd); sd == 0) {
        free[node] = 0;
        means[node] = *value;
      } else {
        precision(node, node) += 1 / (sd * sd);
        pull[node] += *value / (sd * sd);
      }
    }
    pull -= precision * means;
    precision = free.asDiagonal() * precision * free.asDiagonal();
    const MatrixXd fixed = (1 - free.array()).matrix().asDiagonal();
    covariance = (precision + fixed).inverse() - fixed;
    means += covariance * pull;
  }

  MatrixXd precision;
  MatrixXd covariance;
  VectorXd means;
};

std::span<double> whole(VectorXd& vector) { return {vector.data(), graph_nodes}; }

void expect_moments(const Gaussian& field, const DenseField& dense) {
  const Attribute first{0};
  VectorXd found = Eigen::Map<const VectorXd>(field.means(first).data(), graph_nodes);
  EXPECT_LT((found - dense.means).norm(), 1e-9);
  field.variances(first, whole(found));
  EXPECT_LT((found - dense.covariance.diagonal()).norm(), 1e-9);
  for (std::uint32_t node = 0; node < graph_nodes; ++node) {
    field.covariances({{{first, Site{node}, 2}}}, first, whole(found));
    EXPECT_LT((found - 2 * dense.covariance.col(node)).norm(), 1e-9);
  }
  for (VectorXd weights : {VectorXd(VectorXd::Constant(graph_nodes, 0.5)),
                           VectorXd(VectorXd::LinSpaced(graph_nodes, -1, 2)),
                           VectorXd(VectorXd::Unit(graph_nodes, 13))}) {
    std::vector<Term> sum{{Attribute{1}, Site{5}, 9}};
    for (std::uint32_t node = 0; node < graph_nodes; ++node) {
      sum.push_back({first, Site{node}, weights[node]});
    }
    field.covariances(sum, first, whole(found));
    EXPECT_LT((found - dense.covariance * weights).norm(), 1e-8);
    field.precision(first)->times(whole(weights), whole(found));
    EXPECT_LT((found - dense.precision * weights).norm(), 1e-9);
  }
  field.precision(first)->diagonal(whole(found));
  EXPECT_LT((found - dense.precision.diagonal()).norm(), 1e-9);
  field.precision(first)->Precision::diagonal(whole(found));
  EXPECT_LT((found - dense.precision.diagonal()).norm(), 1e-9);
}

void expect_draws(const Belief& belief, const DenseField& dense) {
  constexpr Eigen::Index worlds = 4000;
  const auto bank = belief.draw(worlds, Key{3});
  MatrixXd gaps(worlds, graph_nodes);
  for (std::uint32_t node = 0; node < graph_nodes; ++node) {
    const Eigen::Map<const Eigen::VectorXf> values(bank->reals({}, Site{node}).data(), worlds);
    gaps.col(node) = values.cast<double>().array() - dense.means[node];
  }
  const VectorXd sds = dense.covariance.diagonal().cwiseMax(1e-9).cwiseSqrt();
  gaps *= sds.cwiseInverse().asDiagonal();
  const MatrixXd correlations = dense.covariance.cwiseQuotient(sds * sds.transpose());
  EXPECT_LT(gaps.colwise().mean().cwiseAbs().maxCoeff(), 4.5 / std::sqrt(worlds));
  EXPECT_LT((gaps.transpose() * gaps / worlds - correlations).cwiseAbs().maxCoeff(),
            4.5 * std::sqrt(2.0 / worlds));
}

TEST(GraphField, AgreesWithTheDenseInverse) {
  // By the fifth, each component has a reading. Some sensors are noisy, and some nodes read twice.
  const std::vector<Reading> readings{
      node_reading(4, 1),  node_reading(7, 0),  node_reading(3, 0.5, 2), node_reading(29, -1, 0.3),
      node_reading(20, 1), node_reading(3, 1),  node_reading(12, 0, 1),  node_reading(12, 2, 1),
      node_reading(4, 1),  node_reading(28, 0), node_reading(7, 3, 0.5), node_reading(2, 1)};
  for (const auto& [ridge, noise] : {std::pair(0.0, 0.0), {0.0, 0.7}, {0.05, 0.0}, {0.05, 0.7}}) {
    std::shared_ptr<const Belief> belief = field_on(tangled_edges(), ridge, noise);
    for (std::size_t read = 1; read <= readings.size(); ++read) {
      SCOPED_TRACE(::testing::Message() << ridge << " " << noise << " " << read);
      belief = belief->given({&readings[read - 1], 1});
      if (ridge > 0 || read >= 5) {
        expect_moments(*belief->gaussian(), {ridge, noise, std::span(readings).first(read)});
      }
    }
    expect_draws(*belief, {ridge, noise, readings});
    EXPECT_EQ(belief->certain(Attribute{0}, Site{20}), noise == 0);
    EXPECT_FALSE(belief->certain(Attribute{0}, Site{12}) ||
                 belief->certain(Attribute{1}, Site{20}));

    const auto at_once = field_on(tangled_edges(), ridge, noise)->given(readings);
    EXPECT_TRUE(std::ranges::equal(at_once->gaussian()->means({}), belief->gaussian()->means({})));
  }
}

TEST(GraphField, WithNoRidgeKnowsNothingOfAComponentUntilItIsRead) {
  const auto belief = field_on(tangled_edges(), 0, 0)->given({{node_reading(4, 1)}});
  std::vector<double> variances(graph_nodes);
  std::vector<double> covariances(graph_nodes);
  belief->gaussian()->variances({}, variances);
  belief->gaussian()->covariances({{{Attribute{0}, Site{3}}}}, {}, covariances);
  for (std::uint32_t node = 0; node < graph_nodes; ++node) {
    EXPECT_EQ(std::isinf(variances[node]), node % 3 != 1);
    EXPECT_EQ(covariances[node], node % 3 == 0 ? INFINITY : 0);
    EXPECT_EQ(belief->gaussian()->means({})[node], node % 3 == 1 ? 1 : graph_mean);
    EXPECT_TRUE(std::isfinite(belief->draw(1, {})->reals({}, Site{node})[0]));
  }
}

TEST(GraphField, RefusesWhatItCannotHold) {
  EXPECT_THROW(
      (void)field_on(tangled_edges(), 0, 0)->given({{node_reading(4, 1), node_reading(4, 0)}}),
      ImpossibleReading);
  EXPECT_REFUSED(field_on(tangled_edges(), 1e-30, 0), "lost to rounding");
  const ModelKind kind = graph_field_model();
  EXPECT_REFUSED(kind.make(Options(kind.options, Value::Map{}), std::make_shared<Domain>()),
                 "needs the edges");
}

}  // namespace
}  // namespace sonde
