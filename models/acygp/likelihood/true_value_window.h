#pragma once

#include <boost/container/static_vector.hpp>

#include "sonde/models/acygp/likelihood.h"
#include "sonde/models/acygp/likelihood/quadrature.h"

namespace sonde {

using ValueWindow = boost::container::static_vector<QuadraturePoint, 32>;

/// A rule that integrates over the true value of a positive, a fraction or a count. Its points lie
/// where the latent value and a reading with normal noise agree best.
[[nodiscard]] ValueWindow true_value_window(const ValueLaw& law, double reading, double noise,
                                            double latent);

}  // namespace sonde
