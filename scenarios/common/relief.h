#pragma once

#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/core/random.h"

namespace sonde {

/// A seeded random surface for generated ground, with mean 0 and variance 1. It is a sum of waves,
/// so it has a height everywhere and does not depend on the grid that samples it.
class Relief {
 public:
  struct Waves {
    double longest = 1;   ///< Wavelengths,
    double shortest = 1;  ///< spread evenly on a logarithmic scale.
    double hurst = 0.8;   ///< Amplitude grows as this power of wavelength: lower is rougher.
  };

  Relief(const Waves& waves, Key key);

  [[nodiscard]] double operator()(Point at) const;

 private:
  struct Wave {
    Point frequency;
    double phase = 0;
    double amplitude = 0;
  };

  std::vector<Wave> waves_;
};

}  // namespace sonde
