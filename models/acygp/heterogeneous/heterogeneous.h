#pragma once

// The AcyGP whose attributes may be of any types (thesis section 5.10).

#include <memory>

#include "sonde/models/acygp/fit.h"

namespace sonde {

/// It refers to `spec` and `table`. Its likelihoods are variational bounds, under weak priors, for
/// the families that it has maximised, and estimates from the nearest of those for the rest.
[[nodiscard]] std::unique_ptr<Trainer> heterogeneous_trainer(const ModelSpec& spec,
                                                             const Observations& table,
                                                             const FitOptions& options);

/// The sds allow for error in the numbers that `spec` leaves open, as if learned from `table`.
[[nodiscard]] Prediction predict_heterogeneous(const ModelSpec& spec, const Laws& laws,
                                               const Observations& table,
                                               const FitOptions& options);

}  // namespace sonde
