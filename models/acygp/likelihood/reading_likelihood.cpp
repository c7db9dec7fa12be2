#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <cmath>

#include "sonde/models/acygp/likelihood.h"
#include "sonde/models/acygp/likelihood/links.h"
#include "sonde/models/acygp/likelihood/quadrature.h"
#include "sonde/models/acygp/likelihood/true_value_window.h"

namespace sonde {
namespace {

using Numbers = boost::container::small_vector<double, 32>;

double floored_scatter(const ValueLaw& law) {
  return std::max(law.scatter(), ValueLaw::least_scatter);
}

/// Of the gamma law behind a positive or a count.
double shape_of(const ValueLaw& law) { return 1 / (floored_scatter(law) * floored_scatter(law)); }

/// log(sigmoid(x))
LogDensity log_sigmoid(double x) {
  const double small = std::exp(-std::abs(x));
  const double large = 1 / (1 + small);
  return {std::min(x, 0.0) + std::log(large), x < 0 ? large : small * large,
          -small * large * large};
}

/// log(chance_below(z))
LogDensity log_chance_below(double z) {
  constexpr double far_tail = -30;
  const double log_density = log_normal_density(z, 1);
  if (z < far_tail) {
    const double slope = -z - 1 / z + 2 / (z * z * z);
    return {log_density - std::log(slope), slope, 1 / (z * z) - 1};
  }
  const double value = std::log(chance_below(z));
  const double slope = std::exp(log_density - value);
  return {value, slope, -slope * (z + slope)};
}

/// For a function of `rate` times the latent value.
LogDensity chained(const LogDensity& outer, double rate) {
  return {outer.value, rate * outer.slope, rate * rate * outer.curvature};
}

/// The chance of each label given a reading too, and the chance of that reading.
double weigh_labels(const Numbers& chances, double reading, double flip, Numbers& given) {
  const double wrong = flip / static_cast<double>(chances.size() - 1);
  const auto read = static_cast<std::size_t>(reading);
  const double total = std::max(wrong + (1 - flip - wrong) * chances[read], 1e-300);
  given = chances;
  for (double& chance : given) {
    chance *= wrong / total;
  }
  given[read] = 1 - wrong * (1 - chances[read]) / total;
  return total;
}

Numbers chances_at(std::span<const double> latents) {
  Numbers chances(latents.size() + 1);
  ValueLaw::chances(latents, {chances.data(), chances.size()});
  return chances;
}

}  // namespace

/// The true values that may lie behind a noisy reading.
struct ReadingLikelihood::Candidates {
  using Each = std::array<double, ValueWindow::static_capacity>;

  std::size_t count = 0;
  Each values{};
  Each chances{};
  LogDensity reading;
};

ReadingLikelihood::ReadingLikelihood(const ValueLaw& law, double reading, Noise noise)
    : law_(law), reading_(reading), noise_(noise), centre_(law.link(reading)) {
  if (blurred()) {
    return;
  }
  const double shape = shape_of(law);
  if (law.type() == AttributeType::normal) {
    constant_ = log_normal_density(0, std::hypot(law.scatter(), noise.sd));
  } else if (law.type() == AttributeType::positive) {
    constant_ = shape * std::log(shape) - log_gamma(shape) - centre_;
  } else if (law.type() == AttributeType::count) {
    constant_ = log_gamma(reading + shape) - log_gamma(shape) - log_gamma(reading + 1);
  } else if (parabolic()) {
    constant_ = log_normal_density(0, floored_scatter(law)) -
                std::log(reading * (law.whole() - reading) / 4) / 2;
  }
}

bool ReadingLikelihood::blurred() const {
  return noise_.sd > 0 && !law_.labelled() && law_.type() != AttributeType::normal;
}

LogDensity ReadingLikelihood::at(double latent) const {
  return blurred() ? candidates(latent).reading : exactly_at(latent);
}

bool ReadingLikelihood::parabolic() const {
  const bool inside = reading_ > 0 && reading_ < law_.whole() && !blurred();
  return law_.type() == AttributeType::normal || (law_.type() == AttributeType::fraction && inside);
}

LogDensity ReadingLikelihood::averaged(double mean, double variance) const {
  if (parabolic()) {
    LogDensity density = exactly_at(mean);
    density.value += density.curvature * variance / 2;
    return density;
  }
  if (law_.type() == AttributeType::positive && !blurred()) {
    LogDensity density = exactly_at(mean - variance / 2);
    density.value -= shape_of(law_) * variance / 2;
    return density;
  }
  const double sd = std::sqrt(variance);
  LogDensity sum;
  for (const auto [z, weight] : normal_rule()) {
    const LogDensity density = at(mean + sd * z);
    sum.value += weight * density.value;
    sum.slope += weight * density.slope;
    sum.curvature += weight * density.slope * z / sd;  // By parts: exact for the rule's own sum.
  }
  return sum;
}

LogDensity ReadingLikelihood::exactly_at(double latent) const {
  const double gap = centre_ - latent;
  const auto bell = [&](double variance) {
    return LogDensity{constant_ - gap * gap / (2 * variance), gap / variance, -1 / variance};
  };
  switch (law_.type()) {
    case AttributeType::normal:
      return bell(law_.scatter() * law_.scatter() + noise_.sd * noise_.sd);
    case AttributeType::positive: {
      const double shape = shape_of(law_);
      const double ratio = std::exp(std::min(gap, 200.0));
      return {constant_ + shape * (gap - ratio), shape * (ratio - 1), -shape * ratio};
    }
    case AttributeType::fraction: {
      const double scatter = floored_scatter(law_);
      if (parabolic()) {
        return bell(scatter * scatter);
      }
      const double rate = (reading_ > 0 ? 1 : -1) / scatter;
      return chained(log_chance_below(-rate * gap), rate);
    }
    case AttributeType::count: {
      const double shape = shape_of(law_);
      const double odds = latent - std::log(shape);
      const LogDensity miss = log_sigmoid(-odds);
      const double trials = reading_ + shape;
      return {constant_ + reading_ * odds + trials * miss.value, reading_ - trials * miss.slope,
              trials * miss.curvature};
    }
    default: {
      const double sign = reading_ == 0 ? -1 : 1;
      const LogDensity right = chained(log_sigmoid(sign * latent), sign);
      if (noise_.flip == 0) {
        return right;
      }
      const double telling = (1 - 2 * noise_.flip) * std::exp(right.value);
      const double share = telling / (noise_.flip + telling);
      return {std::log(noise_.flip + telling), share * right.slope,
              share * (right.curvature + (1 - share) * right.slope * right.slope)};
    }
  }
}

double ReadingLikelihood::at(std::span<const double> latents, std::span<double> slopes,
                             std::span<double> curvatures) const {
  if (law_.type() != AttributeType::category) {
    const LogDensity density = at(latents[0]);
    std::ranges::fill(slopes, density.slope);
    std::ranges::fill(curvatures, density.curvature);
    return density.value;
  }
  const Numbers chances = chances_at(latents);
  Numbers given;
  const double total = weigh_labels(chances, reading_, noise_.flip, given);
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    slopes[i] = given[i + 1] - chances[i + 1];
  }
  for (std::size_t i = 0; i < curvatures.size(); ++i) {
    curvatures[i] = given[i + 1] * (1 - given[i + 1]) - chances[i + 1] * (1 - chances[i + 1]);
  }
  return std::log(total);
}

ReadingLikelihood::Candidates ReadingLikelihood::candidates(double latent) const {
  Candidates found;
  Candidates::Each slopes{};
  Candidates::Each curvatures{};
  for (const auto [value, width] : true_value_window(law_, reading_, noise_.sd, latent)) {
    const LogDensity density = ReadingLikelihood(law_, value).exactly_at(latent);
    const std::size_t i = found.count++;
    found.values[i] = value;
    found.chances[i] = density.value + std::log(width) + law_.log_sensed(reading_, noise_, value);
    slopes[i] = density.slope;
    curvatures[i] = density.curvature;
  }

  const std::span chances(found.chances.data(), found.count);
  const double top = std::ranges::max(chances);
  double total = 0;
  for (double& chance : chances) {
    total += chance = std::exp(chance - top);
  }
  LogDensity& reading = found.reading;
  reading.value = top + std::log(total);
  for (std::size_t i = 0; i < found.count; ++i) {
    chances[i] /= total;
    reading.slope += chances[i] * slopes[i];
  }
  for (std::size_t i = 0; i < found.count; ++i) {
    const double deviation = slopes[i] - reading.slope;
    reading.curvature += chances[i] * (curvatures[i] + deviation * deviation);
  }
  return found;
}

double ReadingLikelihood::draw(std::span<const double> latents, RandomStream& random) const {
  if (noise_.exact()) {
    return reading_;
  }
  if (law_.labelled()) {
    Numbers given;
    weigh_labels(chances_at(latents), reading_, noise_.flip, given);
    return static_cast<double>(pick_one({given.data(), given.size()}, random));
  }
  if (blurred()) {
    const Candidates found = candidates(latents[0]);
    return found.values[pick_one({found.chances.data(), found.count}, random)];
  }
  const double trust = law_.scatter() / std::hypot(law_.scatter(), noise_.sd);
  return latents[0] + trust * (trust * (reading_ - latents[0]) + noise_.sd * random.normal());
}

}  // namespace sonde
