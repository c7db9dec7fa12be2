#include "sonde/sim/query/bank_limit.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <type_traits>
#include <vector>

#include "sonde/sim/query/forecaster.h"

namespace sonde {
namespace {

using WholeColumn = std::variant<std::span<Word>, std::span<float>, std::span<std::int32_t>>;

/// Puts one bank's answers in their place among those of all `worlds`. `first` starts a word.
void place_part(const Column& part, std::size_t first, std::size_t count, std::size_t worlds,
                WholeColumn& whole, Arena& arena) {
  std::visit(
      [&]<class T>(std::span<const T> values) {
        const auto length = [](std::size_t of) {
          return std::is_same_v<T, Word> ? words_for(of) : of;
        };
        if (first == 0) {
          whole = arena.take<T>(length(worlds));
        }
        std::copy_n(values.begin(), length(count), &std::get<std::span<T>>(whole)[length(first)]);
      },
      part);
}

}  // namespace

std::size_t values_a_world(const Belief& belief) {
  constexpr std::size_t flags_a_float = 32;
  constexpr std::size_t fewest_sites = 64;  // A world's own laws take about the room of so many.
  const Domain& domain = *belief.domain();
  const std::size_t sites = domain.sites.size();
  std::size_t values = 0;
  for (const AttributeTraits& traits : domain.traits) {
    if (belief.enumeration() != nullptr) {
      values += traits.type == ValueType::binary ? sites / flags_a_float + 1 : sites;
    } else {
      values += std::max(sites, fewest_sites) * std::max<std::size_t>(traits.labels.size(), 1);
    }
  }
  return std::max<std::size_t>(values, 1);
}

std::size_t most_worlds(const Belief& belief) {
  const Enumeration* all = belief.enumeration();
  return std::max({most_bank_values / values_a_world(belief), Sampling{}.worlds,
                   all != nullptr ? all->bank->size() : 0});
}

AnswerSample draw_answers(const QueryFunction& function, const Belief& belief,
                          std::span<const Site> visited, std::size_t worlds, Key key,
                          Arena& arena) {
  constexpr std::size_t small_bank_values = std::size_t{1} << 23;
  constexpr std::size_t block = 8 * word_bits;
  const std::size_t step =
      block * std::max<std::size_t>(small_bank_values / block / values_a_world(belief), 1);
  std::vector<WholeColumn> wholes;
  Arena scratch;
  for (std::size_t first = 0; first < worlds; first += step) {
    const Arena::Scope scope(scratch);
    const auto bank =
        belief.draw(std::min(step, worlds - first), worlds <= step ? key : key.child(first));
    const Answers found = function.evaluate(*bank, visited, scratch);
    wholes.resize(found.size());
    for (std::size_t part = 0; part < found.size(); ++part) {
      place_part(found[part], first, bank->size(), worlds, wholes[part], arena);
    }
  }
  const std::span<Column> columns = arena.take<Column>(wholes.size());
  std::ranges::transform(wholes, columns.begin(), [](const WholeColumn& whole) {
    return std::visit([]<class T>(std::span<T> all) { return Column(std::span<const T>(all)); },
                      whole);
  });
  return {columns, worlds};
}

void share_among_cores(std::size_t first, std::size_t end, const Belief& belief, std::size_t worlds,
                       const std::function<void(std::size_t)>& job) {
  const auto cores = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  const std::size_t fit = most_bank_values / values_a_world(belief) / worlds;
  tbb::task_arena(static_cast<int>(std::clamp<std::size_t>(fit, 1, cores))).execute([&] {
    tbb::parallel_for(first, end, job);
  });
}

}  // namespace sonde
