#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "sonde/models/acygp/observations.h"
#include "sonde/models/acygp/spec.h"
#include "sonde/models/acygp/structure/search.h"
#include "sonde/models/acygp/trainer.h"

namespace sonde {

struct FitOptions {
  SearchMethod search = SearchMethod::automatic;
  EvaluationRule rule = EvaluationRule::wide;
  TabuOptions tabu;
  std::size_t structures = 1;  ///< How many of the best graphs to list.
  bool penalise_edges = true;
  std::size_t inducing_points = 0;  ///< 0: none unless the table is large.
  std::uint64_t seed = 1;
  const std::atomic<bool>* interrupt = nullptr;  ///< Once set, fitting throws Interrupted.

  [[nodiscard]] SearchOptions search_options() const {
    return {.method = search,
            .rule = rule,
            .tabu = tabu,
            .structures = structures,
            .seed = seed,
            .interrupt = interrupt};
  }
};

struct Fit {
  Laws laws;
  std::vector<ScoredGraph> structures;  ///< Best first, which is that of `laws`.
  bool optimal = true;                  ///< Whether all graphs were searched, if by estimates.
  bool sampled = false;                 ///< Whether `structures` are from a sample of the rows.
  std::size_t families_fitted = 0;
  std::size_t inducing_points = 0;
};

/// Learns all that `spec` leaves open. Throws InputError for rules that contradict one another.
///
///     const Fit fit = fit_acygp(spec, table);
///     const Prediction filled = predict(spec, fit.laws, table);
[[nodiscard]] Fit fit_acygp(const ModelSpec& spec, const Observations& table,
                            const FitOptions& options = {});

/// Each cell given all the known ones, so children inform their parents too. To predict at a new
/// input, add a row of unknown cells.
[[nodiscard]] Prediction predict(const ModelSpec& spec, const Laws& laws, const Observations& table,
                                 const FitOptions& options = {});

}  // namespace sonde
