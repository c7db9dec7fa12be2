#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// Probes that may raise the score once all of them are read.
struct Lead {
  std::vector<std::uint32_t> probes;  ///< Positions among the candidates.
  bool repeats = false;               ///< Whether another noisy reading can raise it again.
};

/// Where to look, found by trying the query on a bank as a black box. It guides a search and never
/// enters a score.
class Leads {
 public:
  virtual ~Leads() = default;

  [[nodiscard]] virtual std::span<const Lead> all() const = 0;

  /// Writes the worth of each of the `chosen` leads among some worlds.
  virtual void weigh(const Portion& worlds, std::span<const std::uint32_t> chosen,
                     std::span<float> worths, Arena& arena) const = 0;
};

// In both, `candidates` are binary probes, nearest first.

/// To learn an answer: each probe is a lead, worth the variance of the answer that it explains.
[[nodiscard]] std::unique_ptr<Leads> reading_leads(const Footing& footing, HeldWorlds& held,
                                                   std::span<const Probe> candidates);

/// To raise an answer by visiting: a lead is a smallest set of sites, at most `longest`, that does
/// so in some world. It is worth the rise times the chance of the worlds in which it does.
[[nodiscard]] std::unique_ptr<Leads> visit_leads(const Footing& footing, HeldWorlds& held,
                                                 std::span<const Probe> candidates,
                                                 std::size_t longest);

}  // namespace sonde
