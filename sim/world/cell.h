#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "sonde/core/bits.h"
#include "sonde/sim/world/bank.h"

namespace sonde {

/// The worlds of a bank that agree with some readings, each with a weight.
class Cell {
 public:
  /// All of a bank's worlds, with weight 1.
  explicit Cell(std::size_t worlds);

  /// The worlds whose weight is positive.
  explicit Cell(std::vector<double> weights);

  /// Keeps the worlds in which `probe` could show `value`. Noise also scales their weights, in
  /// proportion to its likelihood.
  void observe(const Bank& bank, const Probe& probe, double value);

  void keep(Bits chosen);

  /// Bits past the bank's last world are 0.
  [[nodiscard]] Bits members() const { return members_; }
  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::size_t count() const;

  /// One for each world of the bank, member or not; empty if every weight is 1.
  [[nodiscard]] std::span<const double> weights() const;

  /// The members' weight, and that of the members among `chosen`.
  [[nodiscard]] double mass() const { return mass(members_); }
  [[nodiscard]] double mass(Bits chosen) const;

  /// Calls `visit(world, weight)` for each member, in order.
  template <class Visit>
  void for_each(Visit&& visit) const {
    const std::span<const double> weight = weights();
    for_each_bit(members_,
                 [&](std::size_t world) { visit(world, weight.empty() ? 1.0 : weight[world]); });
  }

 private:
  void reweigh(const Bank& bank, const Probe& probe, double value);

  std::vector<Word> members_;
  std::shared_ptr<const std::vector<double>> weights_;
};

}  // namespace sonde
