#include "sonde/models/acygp/belief/described/binary_field.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/models/acygp/belief/setting.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

BinaryField::BinaryField(std::shared_ptr<const LatentField> latent, std::vector<Evidence> evidence)
    : latent_(std::move(latent)), evidence_(std::move(evidence)) {}

std::shared_ptr<const BinaryField> BinaryField::given(std::span<const Reading> readings,
                                                      const Domain& domain) const {
  std::vector<Evidence> evidence = evidence_;
  for (const Reading& reading : readings) {
    const double flip = reading.probe.noise.field_flip();
    const double weight = std::log(1 - flip) - std::log(flip);
    auto at = std::ranges::lower_bound(evidence, reading.probe.site, {}, &Evidence::site);
    if (at == evidence.end() || at->site != reading.probe.site) {
      at = evidence.insert(at, {.site = reading.probe.site});
    }
    at->log_odds += *reading.value == 0 ? -weight : weight;
    at->strayed = std::min(at->strayed, reading.probe.noise.straying.chance);
    if (std::isnan(at->log_odds)) {
      throw ImpossibleReading(reading, domain);
    }
  }
  return std::make_shared<BinaryField>(latent_, std::move(evidence));
}

bool BinaryField::certain(Site site) const { return std::isinf(log_odds(site)); }

Eigen::MatrixXf BinaryField::draw_factors(Eigen::Index worlds, RandomStream& random) const {
  std::call_once(solved_, [this] { posterior_.emplace(*latent_, evidence_); });
  return posterior_->draw(worlds, random);
}

void BinaryField::draw_values(Site site, std::span<const float> deviations, Key key,
                              std::span<Word> out) const {
  const Eigen::Map<const Eigen::ArrayXf> latent(deviations.data(), std::ssize(deviations));
  Eigen::ArrayXf uniform(latent.size());
  RandomStream(key).fill_uniform({uniform.data(), deviations.size()});
  const Evidence read = evidence_at(site);
  const auto over_chance = [&](double log_odds) {
    return 1 + (-static_cast<float>(latent_->means[point_of(site)] + log_odds) - latent).exp();
  };
  if (read.log_odds != 0 && read.strayed > 0) {
    uniform /= (1 - read.strayed) / over_chance(read.log_odds) + read.strayed / over_chance(0);
  } else {
    uniform *= over_chance(read.log_odds);
  }
  pack_bits(deviations.size(), out,
            [scaled = uniform.data()](std::size_t world) { return scaled[world] < 1; });
}

Evidence BinaryField::evidence_at(Site site) const {
  const auto at = std::ranges::lower_bound(evidence_, site, {}, &Evidence::site);
  return at != evidence_.end() && at->site == site ? *at : Evidence{.site = site};
}

}  // namespace sonde
