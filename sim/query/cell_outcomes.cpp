#include "sonde/sim/query/cell_outcomes.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

namespace sonde {

bool CellOutcomes::always_lists(std::span<const Probe> planned) const {
  std::vector<Probe> others;
  std::ranges::copy_if(planned, std::back_inserter(others),
                       [](const Probe& probe) { return !probe.noise.exact(); });
  return listable(others, bank_.size());
}

std::optional<double> CellOutcomes::information(const Cell& cell, std::span<const Probe> probes,
                                                bool held_out, Arena& arena) const {
  Partition partition(cell, arena);
  const std::span<const Probe> flips = split(partition, probes, arena);
  double sum = 0;
  if (flips.empty()) {
    const auto log = [&](double mass) {
      return held_out ? grassberger_log(static_cast<std::size_t>(mass)) : std::log(mass);
    };
    const double total = cell.mass();
    for (const double mass : partition.masses()) {
      sum += mass * (log(total) - log(mass));
    }
    return sum / total;
  }
  if (!listable(flips, partition.range())) {
    return std::nullopt;
  }
  const auto surprise = [](double chance) { return -chance * std::log(chance); };
  list_flipped_outcomes(bank_, cell, partition, flips, CodedAnswers({}, bank_.size(), arena), arena,
                        [&](double chance, const Posterior&) { sum += surprise(chance); });
  for (const Probe& probe : flips) {
    sum -= surprise(probe.noise.flip) + surprise(1 - probe.noise.flip);
  }
  return sum;
}

std::span<const Probe> CellOutcomes::split(Partition& partition, std::span<const Probe> probes,
                                           Arena& arena) const {
  const std::span<Probe> others = arena.take<Probe>(probes.size());
  std::size_t count = 0;
  for (const Probe& probe : probes) {
    if (!probe.noise.exact()) {
      others[count++] = probe;
    } else {
      partition.split(column_of(bank_, probe));
    }
  }
  return others.first(count);
}

bool CellOutcomes::listable(std::span<const Probe> others, std::size_t combinations) const {
  constexpr double largest_table = 1 << 24;
  const double rows = std::exp2(static_cast<double>(others.size()));
  const double entries = rows * static_cast<double>(std::min(combinations, bank_.size()));
  const auto samples = static_cast<double>(samples_);
  return others.empty() ||
         (std::ranges::none_of(others, [](const Probe& probe) { return probe.noise.sd > 0; }) &&
          entries <= largest_table &&
          entries <= samples * std::max(static_cast<double>(bank_.size()), 1024.0) / 2);
}

}  // namespace sonde
