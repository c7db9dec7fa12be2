// What it costs to fit an AcyGP with attributes of other types than normal, and to fill its table.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>

#include "../tests/support/mixed_tables.h"
#include "sonde/models/acygp/fit.h"

namespace sonde::bench {
namespace {

/// The arguments are the rows, and the percentage of cells that are empty.
void heterogeneous_fit(benchmark::State& state, const testing::MixedModel& model) {
  RandomStream random(Key{});
  const Observations table = testing::with_gaps(model.draw(state.range(0), random),
                                                static_cast<double>(state.range(1)) / 100, random);
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(predict(model.spec, fit_acygp(model.spec, table).laws, table));
  }
}

BENCHMARK_CAPTURE(heterogeneous_fit, five_binary, testing::binary_chain())
    ->Args({112, 0})
    ->Args({112, 20})
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(heterogeneous_fit, every_type, testing::every_type())
    ->ArgsProduct({{300, 1000}, {0, 20}})
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(heterogeneous_fit, one_binary,
                  testing::MixedModel().add(AttributeType::binary, {.sd = 2, .length = 0.15}))
    ->Args({50000, 10})
    ->Unit(benchmark::kMillisecond);

/// Hides a fifth of the cells of tables with one attribute of each type, and this many rows.
void heterogeneous_calibration(benchmark::State& state) {
  const testing::MixedModel model = testing::every_type();
  RandomStream random(Key{});
  Eigen::ArrayXd hidden = Eigen::ArrayXd::Zero(std::ssize(model.laws));
  Eigen::ArrayXd right = hidden;   // Numbers within 1.645 sds, and labels that are right.
  Eigen::ArrayXd stated = hidden;  // The chances given to those labels, taken to be over a half.
  double found = 0;
  double edges = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    const Observations truth = model.draw(state.range(0), random);
    const Observations table = testing::with_gaps(truth, 0.2, random);
    const Fit fit = fit_acygp(model.spec, table);
    const Prediction filled = predict(model.spec, fit.laws, table);
    const Graph& graph = fit.structures[0].graph;
    for (Eigen::Index at = 0; at < hidden.size(); ++at) {
      const auto gaps = table.values.col(at).array().isNaN();
      const Eigen::ArrayXd errors = (filled.means - truth.values).col(at).cwiseAbs();
      const Eigen::ArrayXd sds = filled.sds.col(at);
      const bool labelled = ValueLaw(model.spec.attributes[at], 0).labelled();
      hidden[at] += gaps.cast<double>().sum();
      right[at] += (gaps && errors < (labelled ? 0.5 : 0) + (labelled ? 0 : 1.645) * sds)
                       .cast<double>()
                       .sum();
      stated[at] += gaps.select(0.5 + (0.25 - sds.square()).max(0).sqrt(), 0).sum();
      edges += static_cast<double>(size_of(graph[at]));
      for (const ParentWeights& edge : model.laws[at].parents) {
        found += has_member(graph[at], edge.parent) || has_member(graph[edge.parent], at) ? 1 : 0;
      }
    }
  }
  right /= hidden;
  stated /= hidden;
  state.counters = {{"normal", right[0]},
                    {"binary", right[1]},
                    {"binary_stated", stated[1]},
                    {"category", right[2]},
                    {"category_stated", stated[2]},
                    {"fraction", right[3]},
                    {"positive", right[4]},
                    {"count", right[5]},
                    {"edges_found", {found, benchmark::Counter::kAvgIterations}},
                    {"edges_false", {edges - found, benchmark::Counter::kAvgIterations}}};
}

BENCHMARK(heterogeneous_calibration)
    ->Arg(30)
    ->Arg(100)
    ->Arg(400)
    ->Iterations(40)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace sonde::bench
