#include "sonde/models/acygp/belief/pooled_readings.h"

#include <algorithm>
#include <cmath>

#include "sonde/sim/world/belief.h"

namespace sonde {

Noise PooledReadings::noise() const { return {.sd = exact ? 0 : 1 / std::sqrt(precision)}; }

void PooledReadings::add_number(const Reading& reading, double resolution, const Domain& domain) {
  const Noise& error = reading.probe.noise;
  const double shown = *reading.value;
  const double weight = std::pow(std::max(error.sd, resolution), -2);
  if (exact) {
    // Worlds hold floats, so a value may come back rounded.
    if (error.exact() && std::abs(shown - value) > resolution &&
        static_cast<float>(shown) != static_cast<float>(value)) {
      throw ImpossibleReading(reading, domain);
    }
  } else if (error.exact()) {
    *this = {.value = shown, .precision = weight, .exact = true};
  } else if (weight > 0) {
    precision += weight;
    value += (shown - value) * (weight / precision);
  }
}

void PooledReadings::add_label(const Reading& reading, std::size_t labels, const Domain& domain) {
  const double flip = reading.probe.noise.field_flip();
  strayed = std::min(strayed, reading.probe.noise.straying.chance);
  const auto shown = static_cast<std::size_t>(*reading.value);
  if (exact) {
    if (flip == 0 && *reading.value != value) {
      throw ImpossibleReading(reading, domain);
    }
    return;
  }
  exact = flip == 0;
  likelihoods.resize(labels, 1);
  for (std::size_t label = 0; label < labels; ++label) {
    const double chance = label == shown ? 1 - flip : flip / static_cast<double>(labels - 1);
    likelihoods[label] = exact ? chance : likelihoods[label] * chance;
  }
  const auto likeliest = std::ranges::max_element(likelihoods);
  value = static_cast<double>(likeliest - likelihoods.begin());
  for (const double top = *likeliest; double& likelihood : likelihoods) {
    likelihood /= top;
  }
}

}  // namespace sonde
