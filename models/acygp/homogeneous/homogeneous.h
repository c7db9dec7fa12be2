#pragma once

// The AcyGP whose attributes are all normal or known (thesis section 5.8).

#include <cstddef>
#include <memory>

#include "sonde/models/acygp/fit.h"

namespace sonde {

/// Past this many rows with readings, or unknown cells that bear on a reading, a table is fitted
/// and predicted with inducing points.
inline constexpr std::size_t largest_exact_table = 3000;

/// It treats the readings of a noisy attribute as the values that its children depend on, unless
/// the attribute is in `errors_to_hide`. Hiding is exact, but makes EM slow to change the graph.
[[nodiscard]] std::unique_ptr<Trainer> homogeneous_trainer(const ModelSpec& spec,
                                                           const Observations& table,
                                                           const FitOptions& options = {},
                                                           AttributeSet errors_to_hide = 0);

/// The means are those given `laws`. The sds also allow for error in any numbers that `spec` leaves
/// to be learned, as if they had been learned from `table`.
[[nodiscard]] Prediction predict_homogeneous(const ModelSpec& spec, const Laws& laws,
                                             const Observations& table, const FitOptions& options);

}  // namespace sonde
