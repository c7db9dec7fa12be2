#include <Eigen/Core>
#include <algorithm>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "sonde/models/acygp/likelihood.h"
#include "sonde/models/acygp/likelihood/links.h"
#include "sonde/models/acygp/likelihood/quadrature.h"

namespace sonde {
namespace {

/// With mean 1 and this standard deviation.
double draw_gamma(double sd, RandomStream& random) {
  const double variance = sd * sd;
  return sd < ValueLaw::least_scatter
             ? 1
             : boost::random::gamma_distribution<double>(1 / variance, variance)(random);
}

double draw_poisson(double mean, RandomStream& random) {
  constexpr double beyond_integers = 1e15;
  if (mean <= 0 || mean > beyond_integers) {
    return mean;
  }
  return static_cast<double>(boost::random::poisson_distribution<std::int64_t>(mean)(random));
}

double draw_label(std::span<const double> latents, RandomStream& random) {
  // Each label in turn takes the place of the one held, with its share of the weight so far.
  const double top = std::max(0.0, std::ranges::max(latents));
  double total = std::exp(-top);
  std::size_t label = 0;
  for (std::size_t i = 0; i < latents.size(); ++i) {
    const double weight = std::exp(latents[i] - top);
    total += weight;
    label = random.uniform() * total < weight ? i + 1 : label;
  }
  return static_cast<double>(label);
}

ValueMoments share_moments(double latent, double scatter) {
  const double middle = share_at(latent);
  if (scatter == 0) {
    return {middle, 0};
  }
  double shift = 0;
  double square = 0;
  const auto add = [&](double share, double chance) {
    shift += chance * (share - middle);
    square += chance * (share - middle) * (share - middle);
  };
  add(0, chance_below((-fraction_edge - latent) / scatter));
  add(1, chance_below((latent - fraction_edge) / scatter));
  const auto inside = [](double z) { return std::clamp(z, -fraction_edge, fraction_edge); };
  for (const auto [z, weight] :
       interval_rule(inside(latent - 6 * scatter), inside(latent + 6 * scatter))) {
    add(share_at(z), weight * std::exp(log_normal_density(z - latent, scatter)));
  }
  return {middle + shift, std::sqrt(std::max(square - shift * shift, 0.0))};
}

}  // namespace

ValueLaw::ValueLaw(const AttributeSpec& attribute, double scatter)
    : type_(attribute.type),
      latents_(attribute.latents()),
      whole_(attribute.whole),
      scatter_(scatter) {}

bool ValueLaw::allows(double value) const {
  const bool natural = value >= 0 && value == std::floor(value);
  if (labelled()) {
    return natural && value <= static_cast<double>(latents_);
  }
  switch (type_) {
    case AttributeType::positive:
      return std::isfinite(value) && value > 0;
    case AttributeType::fraction:
      return value >= 0 && value <= whole_;
    case AttributeType::count:
      return std::isfinite(value) && natural;
    default:
      return std::isfinite(value);
  }
}

double ValueLaw::link(double value) const {
  switch (type_) {
    case AttributeType::normal:
      return value;
    case AttributeType::positive:  // A reading below 0 is about as large as its noise.
      return value == 0 ? 0 : std::log(std::abs(value));
    case AttributeType::fraction:
      return 2 * std::asin(2 * std::clamp(value / whole_, 0.0, 1.0) - 1);
    case AttributeType::count:
      return std::log(std::max(value, 0.5));
    default:
      return value == 0 ? -std::log(3.0) : std::log(3.0);
  }
}

ValueMoments ValueLaw::moments(double latent) const {
  switch (type_) {
    case AttributeType::normal:
      return {latent, scatter_};
    case AttributeType::positive:
      return {rate_at(latent), scatter_ * rate_at(latent)};
    case AttributeType::fraction: {
      const ValueMoments share = share_moments(latent, scatter_);
      return {whole_ * share.mean, whole_ * share.sd};
    }
    case AttributeType::count: {
      const double mean = rate_at(latent);
      return {mean, std::sqrt(mean * (1 + scatter_ * scatter_ * mean))};
    }
    default: {
      const double chance = 1 / (1 + std::exp(-latent));
      return {chance, std::sqrt(chance * (1 - chance))};
    }
  }
}

void ValueLaw::chances(std::span<const double> latents, std::span<double> out) {
  const double top = std::max(0.0, std::ranges::max(latents));
  double total = out[0] = std::exp(-top);
  for (std::size_t i = 0; i < latents.size(); ++i) {
    total += out[i + 1] = std::exp(latents[i] - top);
  }
  for (double& chance : out) {
    chance /= total;
  }
}

double ValueLaw::draw(std::span<const double> latents, RandomStream& random) const {
  const double latent = latents[0];
  switch (type_) {
    case AttributeType::normal:
      return latent + scatter_ * random.normal();
    case AttributeType::positive:
      return std::max<double>(rate_at(latent) * draw_gamma(scatter_, random),
                              std::numeric_limits<float>::min());
    case AttributeType::fraction:
      return whole_ * share_at(latent + scatter_ * random.normal());
    case AttributeType::count:
      return draw_poisson(rate_at(latent) * draw_gamma(scatter_, random), random);
    case AttributeType::binary:
      return random.uniform() * (1 + std::exp(-latent)) < 1 ? 1 : 0;
    default:
      return draw_label(latents, random);
  }
}

void ValueLaw::draw(std::span<const float> latents, std::span<float> values,
                    RandomStream& random) const {
  const std::size_t worlds = values.size();
  const Eigen::Map<const Eigen::ArrayXf> latent(latents.data(), std::ssize(values));
  Eigen::Map<Eigen::ArrayXf> out(values.data(), latent.size());
  if (type_ == AttributeType::binary) {
    const Eigen::ArrayXf inverse_chances = 1 + (-latent).exp();
    random.fill_uniform(values);
    out = (out * inverse_chances < 1).cast<float>();
    return;
  }
  if (type_ == AttributeType::normal || type_ == AttributeType::fraction) {
    Eigen::ArrayXf z(latent.size());
    random.fill_normal({z.data(), worlds});
    out = latent + static_cast<float>(scatter_) * z;
    if (type_ == AttributeType::fraction) {
      // As share_at(), in a form that keeps the digits of a small share.
      constexpr auto edge = static_cast<float>(fraction_edge);
      z = ((out.max(-edge) + edge) / 4).sin().square().min(1);
      out = static_cast<float>(whole_) * (out < edge).select(z, 1);
    }
    return;
  }
  std::vector<double> own(latents_);
  for (std::size_t world = 0; world < worlds; ++world) {
    for (std::size_t i = 0; i < latents_; ++i) {
      own[i] = latents[i * worlds + world];
    }
    values[world] = static_cast<float>(draw(own, random));
  }
}

double ValueLaw::log_sensed(double reading, Noise noise, double value) const {
  if (labelled()) {
    return std::log(reading == value ? 1 - noise.flip : noise.flip / static_cast<double>(latents_));
  }
  if (noise.sd == 0) {
    return reading == value ? 0 : -std::numeric_limits<double>::infinity();
  }
  return log_normal_density(reading - value, noise.sd);
}

}  // namespace sonde
