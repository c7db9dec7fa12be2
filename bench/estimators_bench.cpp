// The cost of the estimators. estimators.py runs the first two against scikit-learn.

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "sonde/core/file.h"
#include "sonde/sim/estimators/mutual_information.h"
#include "sonde/sim/query/sample_grader.h"

namespace sonde::bench {
namespace {

/// All of x and then all of y: the doubles in the file SONDE_BENCH_PAIRS, or correlated normals.
std::vector<double> pairs() {
  if (const char* path = std::getenv("SONDE_BENCH_PAIRS")) {
    const std::string bytes = read_file(path, 1024);
    std::vector<double> numbers(bytes.size() / sizeof(double));
    std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(double));
    return numbers;
  }
  constexpr std::size_t count = 100'000;
  RandomStream random(Key{});
  std::vector<double> numbers(2 * count);
  for (std::size_t i = 0; i < count; ++i) {
    numbers[i] = random.normal();
    numbers[count + i] = numbers[i] + random.normal();
  }
  return numbers;
}

void ksg(benchmark::State& state) {
  const std::vector<double> numbers = pairs();
  const std::size_t count = numbers.size() / 2;
  for ([[maybe_unused]] const auto iteration : state) {
    state.counters["nats"] =
        ksg_information({std::span(numbers).first(count)}, {std::span(numbers).last(count)});
  }
}
BENCHMARK(ksg)->Name("information/ksg")->Unit(benchmark::kMillisecond);

/// The label is whether x is positive.
void ross(benchmark::State& state) {
  const std::vector<double> numbers = pairs();
  std::vector<std::uint32_t> labels(numbers.size() / 2);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    labels[i] = numbers[i] > 0 ? 1 : 0;
  }
  for ([[maybe_unused]] const auto iteration : state) {
    state.counters["nats"] = ross_information(labels, {std::span(numbers).last(labels.size())});
  }
}
BENCHMARK(ross)->Name("information/ross")->Unit(benchmark::kMillisecond);

/// The arguments are the worlds after the readings, and the parts of the answer.
void gain(benchmark::State& state, const Objective& objective) {
  Arena arena;
  RandomStream random(Key{});
  const auto draw = [&](std::size_t worlds) {
    const std::span<Column> parts = arena.take<Column>(state.range(1));
    for (Column& part : parts) {
      const std::span<float> numbers = arena.take<float>(worlds);
      random.fill_normal(numbers);
      part = Reals(numbers);
    }
    return AnswerSample{parts, worlds};
  };
  const auto grader =
      make_sample_grader({.objective = objective, .spread = Spread::continuous}, draw(4096), arena);
  std::vector<AnswerSample> afters(256);  // Too many for the branch predictor to learn.
  std::ranges::generate(afters, [&] { return draw(state.range(0)); });
  std::size_t next = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(grader->gain(afters[next++ % afters.size()], arena));
  }
}
BENCHMARK_CAPTURE(gain, information, Objective{.kind = Objective::Kind::information})
    ->ArgsProduct({{64, 128, 256}, {1, 2, 3}});
BENCHMARK_CAPTURE(gain, density, Objective{.kind = Objective::Kind::probability})->Args({128, 1});
BENCHMARK_CAPTURE(gain, top, Objective{.kind = Objective::Kind::probability, .top = 1})
    ->Args({128, 1});

}  // namespace
}  // namespace sonde::bench
