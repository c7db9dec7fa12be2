#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sonde/core/hash_map.h"
#include "sonde/sim/mission/motion.h"
#include "sonde/sim/mission/truth.h"

namespace sonde {

/// One trial's true world, and what sensors make of it.
class TrueWorld {
 public:
  /// `domain` is the prior's. It and `source`, whose gaps are put_in_order(), must outlive this.
  TrueWorld(const Domain& domain, const Truth& source, Key world_key, Key noise_key);

  static void put_in_order(std::vector<Probe>& gaps);

  [[nodiscard]] const Bank& bank() const { return *bank_; }

  /// What the probe with this position in a move showed on a flight.
  [[nodiscard]] Reading read(const Move& move, std::size_t probe, const Flight& flight);

 private:
  /// Nothing if the truth has a gap there.
  [[nodiscard]] std::optional<double> value(const Probe& probe) const;
  [[nodiscard]] std::optional<double> value(std::span<const Term> sum) const;

  const Domain& domain_;
  const Truth& source_;
  std::unique_ptr<Bank> bank_;
  Key noise_key_;
  HashMap<std::size_t> repeats_;  ///< Noisy readings so far, by attribute and site.
};

}  // namespace sonde
