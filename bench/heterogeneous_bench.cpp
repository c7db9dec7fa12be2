// What it costs to fit an AcyGP with attributes of other types than normal, and to fill its table.

#include <benchmark/benchmark.h>

#include <limits>

#include "../tests/support/mixed_tables.h"
#include "sonde/models/acygp/fit.h"

namespace sonde::bench {
namespace {

/// The arguments are the rows, and the percentage of cells that are empty.
void heterogeneous_fit(benchmark::State& state, const testing::MixedModel& model) {
  RandomStream random(Key{});
  Observations table = model.draw(state.range(0), random);
  for (double& value : table.values.reshaped()) {
    if (100 * random.uniform() < static_cast<double>(state.range(1))) {
      value = std::numeric_limits<double>::quiet_NaN();
    }
  }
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

}  // namespace
}  // namespace sonde::bench
