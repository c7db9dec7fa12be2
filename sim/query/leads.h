#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/query/forecaster.h"
#include "sonde/sim/query/outlook.h"

namespace sonde {

/// Probes that may raise the score once all of them are read.
struct Lead {
  std::vector<std::uint32_t> probes;  ///< Positions among the candidates.
  bool repeats = false;               ///< Whether another noisy reading can raise it again.
};

/// Where to look, found by trying the query on drawn worlds as a black box. It guides a search and
/// never enters a score.
///
/// To learn an answer, a lead is one probe, worth the share of the answer's variance that it would
/// explain. To raise an answer by visiting, a lead is a smallest set of sites that does so in some
/// world, worth the rise times the chance of the worlds in which it does.
class Leads {
 public:
  /// `candidates` come nearest first. No lead has more than `longest` of them.
  Leads(const Footing& footing, HeldWorlds& held, std::span<const Probe> candidates,
        std::size_t longest);

  [[nodiscard]] std::span<const Lead> all() const { return leads_; }

  /// Whether no visit that was tried lowered the answer.
  [[nodiscard]] bool visits_never_hurt() const { return visits_never_hurt_; }

  /// Writes the worth of each of `chosen` leads in `outlook`.
  void weigh(const Outlook& outlook, std::span<const std::uint32_t> chosen, std::span<float> worths,
             Arena& arena) const;

 private:
  /// The worlds in which a lead pays, and how much; or what its probe reads, and its flip.
  struct Basis {
    Bits worlds;
    float size = 1;
  };

  void describe_answers(const Footing& footing, HeldWorlds& held, std::span<const Site> visited);
  void find_single_gains(const Footing& footing, HeldWorlds& held,
                         std::span<const Probe> candidates);
  void find_proofs(const Footing& footing, HeldWorlds& held, std::span<const Probe> candidates,
                   std::size_t longest);

  Portion everyone_;
  Cell present_;  ///< Every world of the bank.
  std::size_t worlds_;
  bool seeks_;  ///< Whether visits raise the answer, rather than readings reveal it.
  bool visits_never_hurt_ = true;
  std::vector<Lead> leads_;
  std::vector<Basis> bases_;
  std::vector<Bits> features_;  ///< Yes-or-no facts about the answer; none if it is the readings.
  Arena lasting_;
};

}  // namespace sonde
