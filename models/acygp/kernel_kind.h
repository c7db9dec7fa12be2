#pragma once

namespace sonde {

/// With r the distance between two inputs in lengths, the correlation is:
enum class KernelKind {
  rbf,                 ///< exp(-r² / 2)
  rational_quadratic,  ///< (1 + r² / 2 shape)^-shape
  matern12,            ///< exp(-r)
  matern32,            ///< (1 + √3 r) exp(-√3 r)
  matern52,            ///< (1 + √5 r + 5 r² / 3) exp(-√5 r)
  spectral_mixture,    ///< a weighted sum of waves, each under an rbf of its own
};

}  // namespace sonde
