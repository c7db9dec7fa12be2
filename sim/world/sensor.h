#pragma once

#include <cstddef>

#include "sonde/core/random.h"
#include "sonde/sim/world/reading.h"

namespace sonde {

/// Names the errors of a probe that has been read `repeat` times before, on whatever route.
[[nodiscard]] inline Key noise_key(Key key, const Probe& probe, std::size_t repeat) {
  return key.child(index(probe.attribute) << 32 | index(probe.site)).child(repeat);
}

/// What a sensor shows for a true value.
[[nodiscard]] inline double with_noise(double value, const Noise& noise, RandomStream& random) {
  if (noise.flip > 0) {
    return random.uniform() < noise.flip ? 1 - value : value;
  }
  return noise.sd > 0 ? value + noise.sd * random.normal() : value;
}

}  // namespace sonde
