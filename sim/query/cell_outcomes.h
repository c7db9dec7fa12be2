#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "sonde/sim/query/noisy_outcomes.h"

namespace sonde {

[[nodiscard]] inline double mass_of(std::span<const Share> shares) {
  double mass = 0;
  for (const Share& share : shares) {
    mass += share.weight;
  }
  return mass;
}

/// What probes might show in some worlds of a bank: listed if that is cheap, and otherwise sampled.
class CellOutcomes {
 public:
  /// `bank` must outlive this.
  CellOutcomes(const Bank& bank, std::size_t samples, Key key)
      : bank_(bank), samples_(samples), key_(key) {}

  /// Whether the outcomes are listed, whatever the answers are.
  [[nodiscard]] bool always_lists(std::span<const Probe> planned) const;

  /// Calls `meet`, as an OutcomeVisitor. `weighted` says that noise has scaled the cell's weights.
  template <class Visit>
  void visit(const Cell& cell, bool weighted, std::span<const Probe> planned,
             const CodedAnswers& answers, Arena& arena, Visit meet) const {
    if (planned.empty() && !weighted) {
      const std::span<Share> shares = answers.shares(cell, arena);
      return meet(1, {.shares = shares, .mass = mass_of(shares)});
    }
    Partition partition(cell, arena);
    const std::span<const Probe> others = split(partition, planned, arena);
    if (others.empty() && !weighted) {
      const double total = cell.mass();
      partition.for_each_group(answers, [&](Partition::Worlds, std::span<const Share> shares) {
        const double mass = mass_of(shares);
        meet(mass / total, {.shares = shares, .mass = mass});
      });
    } else if (listable(others, partition.range() * answers.range())) {
      list_flipped_outcomes(bank_, cell, partition, others, answers, arena, meet);
    } else {
      sample_outcomes(bank_, cell, planned, answers, samples_, key_, meet);
    }
  }

  /// The entropy of what the probes show, less that of their noise, if the outcomes can be listed.
  [[nodiscard]] std::optional<double> information(const Cell& cell, std::span<const Probe> probes,
                                                  bool held_out, Arena& arena) const;

 private:
  /// Splits by the exact probes, and returns the others.
  std::span<const Probe> split(Partition& partition, std::span<const Probe> probes,
                               Arena& arena) const;

  /// Whether to list the outcomes of some noisy probes, given the worlds' distinct combinations of
  /// exact readings and answer. It is so if that is cheap, or no dearer than sampling.
  [[nodiscard]] bool listable(std::span<const Probe> others, std::size_t combinations) const;

  const Bank& bank_;
  std::size_t samples_;
  Key key_;
};

}  // namespace sonde
