#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sonde/campaign/study.h"
#include "sonde/core/table.h"

namespace sonde {

struct LiveOptions {
  std::optional<std::size_t> case_index;  ///< Left out, the first.
  std::string planner;                    ///< Its name. Empty: the first.
  /// Decide as this simulated trial does. That replays the planner over every earlier move.
  std::optional<std::uint64_t> trial;
  const std::atomic<bool>* interrupt = nullptr;
};

/// The part of a study that one real mission uses. The study must outlive it.
struct LiveSetup {
  /// Throws InputError.
  LiveSetup(const Study& study, const LiveOptions& options);

  const Case& in;
  const NamedPlanner& planner;
  Simulator::Run run;
  bool as_trial = false;
  bool timed = false;                 ///< Whether the planner has a `seconds` budget.
  std::vector<std::string> vehicles;  ///< Their names, or else their numbers.
  Renames renames;                    ///< The scenario's own names for the id and the attributes.
  std::vector<std::string> warnings;

  [[nodiscard]] const Operation& operation() const { return in.simulator.operation(); }
  /// Whether a query waits for a time.
  [[nodiscard]] bool heeds_time() const {
    return std::ranges::any_of(operation().phases,
                               [](const auto& phase) { return std::isfinite(phase.after_s); });
  }
  [[nodiscard]] const Domain& domain() const { return *operation().scored().prior->domain(); }
};

}  // namespace sonde
