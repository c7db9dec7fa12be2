#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sonde/analysis/summary.h"
#include "sonde/app/calibrate/relaxed_trials.h"

namespace sonde {

/// The chance of certifying a relaxation that breaks the bound, over all attempts.
inline constexpr double certificate_error_rate = 0.01;

struct RelaxationLimits {
  std::uint64_t search_trials = 4000;   ///< At each relaxation tried.
  std::uint64_t most_trials = 100'000;  ///< For one attempt at a certificate.
};

/// What came of trying to relax a study's bound.
struct Relaxation {
  enum class Outcome {
    certified,
    not_limiting,  ///< No relaxation earns more, whatever its risk.
    no_gain,       ///< Those that earn more take too much risk.
    no_room,       ///< Even with none, too much is risked to certify.
    not_certified  ///< Every attempt failed on fresh trials.
  };

  struct Attempt {
    double relax = 1;
    std::uint64_t seed = 0;
    std::uint64_t trials = 0;
    bool passed = false;
  };

  struct Standing {
    Estimate merit;  ///< As a summary gives it.
    RiskSummary risk;
  };

  /// One planner in one case. If there is a certificate, all of it is from the fresh trials.
  struct Change {
    std::string planner;
    std::size_t case_index = 0;
    CaseSummary setting;
    Standing before;  ///< With no relaxation.
    std::optional<Standing> after;
    Estimate gain;  ///< Positive if `after` is better. The intervals of all hold together.
  };

  Outcome outcome = Outcome::not_certified;
  bool saturated = false;  ///< Whether relaxing past the certificate changes no mission.
  std::uint64_t search_seed = 0;
  std::vector<Attempt> attempts;  ///< If one passed, it is the last.
  std::vector<Change> changes;
};

/// Searches for the largest relaxation at which every planner in every case keeps within the bound,
/// and tests it on a seed that the search has not seen.
[[nodiscard]] Relaxation find_relaxation(const RelaxableStudy& study,
                                         const RelaxationLimits& limits);

}  // namespace sonde
