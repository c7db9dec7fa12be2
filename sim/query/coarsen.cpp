#include "sonde/sim/query/coarsen.h"

#include <algorithm>
#include <cmath>

#include "sonde/sim/estimators/sorted.h"

namespace sonde {
namespace {

void bin_by_width(std::span<float> values, float origin, double width) {
  for (float& value : values) {
    value = static_cast<float>(std::floor((value - origin) / width));
  }
}

}  // namespace

void bin_by_rank(std::span<float> values, std::size_t bins, Arena& arena) {
  const Arena::Scope scope(arena);
  const std::span<float> sorted = arena.copy<float>(values);
  sort_numbers(sorted);
  for (float& value : values) {
    const std::size_t rank =
        count_leading(sorted.size(), [&](std::size_t at) { return sorted[at] < value; });
    const std::size_t bin = rank * bins / sorted.size();
    value = static_cast<float>(bin);
  }
}

Coarse coarsen(Answers answers, std::size_t worlds, const Objective& objective, Arena& arena) {
  const std::span<Column> parts = arena.copy(answers);
  Coarse coarse{.answers = parts, .objective = objective};
  const auto numbers = static_cast<double>(std::ranges::count_if(
      parts, [](const Column& part) { return std::holds_alternative<Reals>(part); }));
  const double bins = std::ceil(std::pow(static_cast<double>(worlds), 1 / (numbers + 1)));
  for (Column& part : parts) {
    if (!std::holds_alternative<Reals>(part) || objective.kind == Objective::Kind::value) {
      continue;
    }
    const std::span<float> values = arena.copy(std::get<Reals>(part).first(worlds));
    part = values;
    if (objective.kind == Objective::Kind::information) {
      bin_by_rank(values, static_cast<std::size_t>(bins), arena);
      continue;
    }
    const std::span<float> sorted = arena.copy<float>(values);
    sort_numbers(sorted);
    const double extent = sorted[worlds - 1 - worlds / 100] - sorted[worlds / 100];
    if (objective.top) {
      coarse.objective.top = std::ceil(*objective.top * bins / std::max(extent, *objective.top));
      bin_by_width(values, sorted[worlds / 2], *objective.top / *coarse.objective.top);
    } else if (extent > 0) {
      bin_by_width(values, sorted[worlds / 2], extent / bins);
      coarse.scale *= bins / extent;
    }
  }
  return coarse;
}

}  // namespace sonde
