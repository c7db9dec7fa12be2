#include "sonde/sim/world/portion.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace sonde {

Portion Portion::of(const Cell& cell, Arena& arena) {
  const double mass = cell.mass();
  if (cell.weights().empty()) {
    return {.members = arena.copy(cell.members()), .mass = mass};
  }
  const std::span<float> weights = arena.filled(cell.weights().size(), 0.0F);
  cell.for_each([&](std::size_t world, double weight) {
    weights[world] = static_cast<float>(weight / mass);
  });
  return {.weights = weights, .mass = 1};
}

double Portion::mass_outside(Bits chosen, Arena& arena) const {
  const Arena::Scope scope(arena);
  const std::span<Word> others = arena.take<Word>(chosen.size());
  std::ranges::transform(chosen, others.begin(), std::bit_not{});
  return mass_in(others);
}

double Portion::mean(Reals values) const {
  if (!weights.empty()) {
    return dot_product(weights, values) / mass;
  }
  return masked_sum(values, members) / mass;
}

// Weights are divided by the chance, which keeps their sum as it is however many readings follow.
Portion Portion::showing(Bits column, bool value, double flip, double chance, std::size_t worlds,
                         Arena& arena) const {
  if (weights.empty() && flip == 0) {
    const std::span<Word> left = arena.take<Word>(members.size());
    std::ranges::transform(
        members, column, left.begin(),
        [other = value ? 0 : all_ones](Word a, Word b) { return a & (b ^ other); });
    return {.members = left, .mass = std::round(mass * chance)};
  }
  const std::span<float> scaled = arena.take<float>(worlds);
  if (weights.empty()) {
    std::ranges::fill(scaled, 1);
    masked_scale(scaled, members, 1, 0, scaled);
  }
  const auto agree = static_cast<float>((1 - flip) / chance);
  const auto differ = static_cast<float>(flip / chance);
  masked_scale(weights.empty() ? scaled : weights, column, value ? agree : differ,
               value ? differ : agree, scaled);
  return {.weights = scaled, .mass = mass};
}

Cell Portion::cell(std::size_t worlds) const {
  if (!weights.empty()) {
    return Cell(std::vector<double>(weights.begin(), weights.end()));
  }
  Cell cell(worlds);
  cell.keep(members);
  return cell;
}

}  // namespace sonde
