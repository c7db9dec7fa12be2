#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "sonde/core/random.h"
#include "sonde/sim/world/reading.h"

namespace sonde {

/// Names the errors of a probe that has been read `repeat` times before, on whatever route.
[[nodiscard]] inline Key noise_key(Key key, const Probe& probe, std::size_t repeat) {
  return key.child(index(probe.attribute) << 32 | index(probe.site)).child(repeat);
}

/// What a sensor shows for a true value. `labels` is how many a category has.
[[nodiscard]] inline double with_noise(double value, const Noise& noise, RandomStream& random,
                                       std::size_t labels = 0) {
  if (noise.flip > 0) {
    const double share = random.uniform() / noise.flip;
    const auto values = static_cast<double>(std::max<std::size_t>(labels, 2));
    return share < 1 ? std::fmod(value + 1 + std::floor(share * (values - 1)), values) : value;
  }
  return noise.sd > 0 ? value + noise.sd * random.normal() : value;
}

}  // namespace sonde
