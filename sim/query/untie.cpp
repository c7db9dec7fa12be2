#include "sonde/sim/query/untie.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "sonde/sim/estimators/sorted.h"

namespace sonde {
namespace {

bool whole(float number) { return number == std::floor(number); }

/// In rising order.
std::vector<float> certain_values(const Bank& bank, const Belief& belief) {
  const Domain& domain = *belief.domain();
  std::vector<float> values;
  for (std::uint32_t at = 0; at < domain.attributes.size(); ++at) {
    const Attribute attribute{at};
    for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
      if (domain.type(attribute) == ValueType::real && belief.certain(attribute, Site{site})) {
        values.push_back(bank.reals(attribute, Site{site}).front());
      }
    }
  }
  sort_numbers(values);
  return values;
}

Reals spread_ties(Reals numbers, std::span<const float> kept, RandomStream& random, Arena& arena) {
  const std::span<float> spread = arena.copy(numbers);
  const std::span<float> sorted = arena.copy(numbers);
  sort_numbers(sorted);
  const std::ptrdiff_t worlds = std::ssize(sorted);
  const std::ptrdiff_t reach = worlds / 32;
  for (float& number : spread) {
    const auto ties = std::ranges::equal_range(sorted, number);
    if (ties.size() > 1 && 10 * std::ssize(ties) < worlds && !whole(number) &&
        !std::ranges::binary_search(kept, number)) {
      const float low = sorted[std::max<std::ptrdiff_t>(ties.begin() - sorted.begin() - reach, 0)];
      const float high = sorted[std::min(ties.end() - sorted.begin() + reach, worlds - 1)];
      number += static_cast<float>(random.uniform() - 0.5) * (high - low);
    }
  }
  return spread;
}

}  // namespace

Answers untied(Answers answers, const Bank& bank, const Belief& belief, Arena& arena) {
  const std::vector<float> kept = certain_values(bank, belief);
  const std::span<Column> parts = arena.copy(answers);
  RandomStream random(Key{});
  for (Column& part : parts) {
    if (looks_continuous(part, arena)) {
      part = spread_ties(std::get<Reals>(part), kept, random, arena);
    }
  }
  return parts;
}

bool looks_continuous(const Column& part, Arena& arena) {
  constexpr std::ptrdiff_t most_on_a_grid = 40;
  const Reals* numbers = std::get_if<Reals>(&part);
  if (numbers == nullptr || std::ranges::all_of(*numbers, whole)) {
    return false;
  }
  const Arena::Scope scope(arena);
  const std::span<float> sorted = arena.copy(*numbers);
  sort_numbers(sorted);
  return std::ranges::unique(sorted).begin() - sorted.begin() > most_on_a_grid;
}

}  // namespace sonde
