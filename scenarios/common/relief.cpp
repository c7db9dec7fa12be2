#include "sonde/scenarios/common/relief.h"

#include <cmath>
#include <numbers>

namespace sonde {

Relief::Relief(const Waves& waves, Key key) {
  constexpr int count = 64;
  constexpr double turn = 2 * std::numbers::pi;
  RandomStream random(key);
  double variance = 0;
  for (int wave = 0; wave < count; ++wave) {
    const double share =
        std::pow(waves.shortest / waves.longest, (wave + random.uniform()) / count);
    const double frequency = turn / (share * waves.longest);
    const double heading = turn * random.uniform();
    const double amplitude = std::pow(share, waves.hurst);
    waves_.push_back({.frequency = {frequency * std::cos(heading), frequency * std::sin(heading)},
                      .phase = turn * random.uniform(),
                      .amplitude = amplitude});
    variance += amplitude * amplitude / 2;
  }
  for (Wave& wave : waves_) {
    wave.amplitude /= std::sqrt(variance);
  }
}

double Relief::operator()(Point at) const {
  double height = 0;
  for (const auto& [frequency, phase, amplitude] : waves_) {
    height += amplitude * std::cos(frequency.x * at.x + frequency.y * at.y + phase);
  }
  return height;
}

}  // namespace sonde
