#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <optional>
#include <utility>

#include "sonde/models/acygp/acygp.h"
#include "sonde/models/acygp/logistic_posterior.h"
#include "sonde/sim/world/lazy_bank.h"

namespace sonde {
namespace {

/// One binary attribute, given its readings.
class BinaryField {
 public:
  BinaryField(std::shared_ptr<const LatentField> latent, std::vector<Evidence> evidence)
      : latent_(std::move(latent)), evidence_(std::move(evidence)) {}

  /// Null if the reading is impossible.
  [[nodiscard]] std::shared_ptr<const BinaryField> given(const Reading& reading) const {
    const double flip = reading.probe.noise.flip;
    const double weight = std::log(1 - flip) - std::log(flip);
    std::vector<Evidence> evidence = evidence_;
    auto at = std::ranges::lower_bound(evidence, reading.probe.site, {}, &Evidence::site);
    if (at == evidence.end() || at->site != reading.probe.site) {
      at = evidence.insert(at, {.site = reading.probe.site});
    }
    at->log_odds += *reading.value == 0 ? -weight : weight;
    return std::isnan(at->log_odds) ? nullptr
                                    : std::make_shared<BinaryField>(latent_, std::move(evidence));
  }

  [[nodiscard]] double log_odds(Site site) const {
    const auto at = std::ranges::lower_bound(evidence_, site, {}, &Evidence::site);
    return at != evidence_.end() && at->site == site ? at->log_odds : 0;
  }

  [[nodiscard]] const LatentField& latent() const { return *latent_; }

  [[nodiscard]] const LogisticPosterior& posterior() const {
    std::call_once(solved_, [this] { posterior_.emplace(*latent_, evidence_); });
    return *posterior_;
  }

 private:
  std::shared_ptr<const LatentField> latent_;
  std::vector<Evidence> evidence_;  ///< Sorted by site.
  mutable std::once_flag solved_;
  mutable std::optional<LogisticPosterior> posterior_;
};

using Fields = std::vector<std::shared_ptr<const BinaryField>>;

class FieldBank final : public LazyBank {
 public:
  FieldBank(Fields fields, std::size_t worlds, Key key)
      : LazyBank(worlds), fields_(std::move(fields)), key_(key), factors_(fields_.size()) {}

  [[nodiscard]] ValueType type(Attribute /*attribute*/) const override { return ValueType::binary; }

 private:
  void make_reals(Attribute /*attribute*/, Site /*site*/, std::span<float> /*out*/) const override {
    throw std::logic_error("the attribute is binary");
  }

  void make_bits(Attribute attribute, Site site, std::span<Word> out) const override {
    const BinaryField& field = *fields_[index(attribute)];
    const double log_odds = field.log_odds(site);
    if (std::isinf(log_odds)) {
      std::ranges::fill(out, log_odds > 0 ? all_ones : 0);
      return;
    }

    const Key key = key_.child(index(attribute));
    const auto worlds = static_cast<Eigen::Index>(size());
    Eigen::MatrixXf& factors = factors_[index(attribute)];
    if (factors.rows() == 0) {
      RandomStream random(key);
      factors = field.posterior().draw(worlds, random);
    }
    loadings_ = field.latent().loadings.col(static_cast<Eigen::Index>(index(site))).cast<float>();
    latent_.noalias() = factors * loadings_;
    uniform_.resize(worlds);
    RandomStream(key.child(index(site))).fill_uniform({uniform_.data(), size()});
    uniform_ *= 1 + (-static_cast<float>(field.latent().mean + log_odds) - latent_.array()).exp();
    pack_bits(size(), out, [scaled = uniform_.data()](std::size_t i) { return scaled[i] < 1; });
  }

  Fields fields_;
  Key key_;
  mutable std::vector<Eigen::MatrixXf> factors_;  ///< By attribute; drawn when first needed.
  mutable Eigen::VectorXf loadings_;
  mutable Eigen::VectorXf latent_;
  mutable Eigen::ArrayXf uniform_;
};

class AcyGpBelief final : public Belief {
 public:
  AcyGpBelief(Fields fields, std::shared_ptr<const Domain> domain)
      : fields_(std::move(fields)), domain_(std::move(domain)) {}

  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const override { return domain_; }

  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    Fields fields = fields_;
    for (const Reading& reading : readings) {
      if (reading.value) {
        auto& field = fields[index(reading.probe.attribute)];
        if (field = field->given(reading); field == nullptr) {
          throw ImpossibleReading(reading, *domain_);
        }
      }
    }
    return std::make_shared<AcyGpBelief>(std::move(fields), domain_);
  }

  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    return std::make_unique<FieldBank>(fields_, worlds, key);
  }

  [[nodiscard]] bool certain(Attribute attribute, Site site) const override {
    return std::isinf(fields_[index(attribute)]->log_odds(site));
  }

 private:
  Fields fields_;
  std::shared_ptr<const Domain> domain_;
};

}  // namespace

std::shared_ptr<const Belief> acygp_belief(std::span<const Process> processes,
                                           std::shared_ptr<const Domain> domain) {
  Fields fields;
  for (const auto& [mean, kernel] : processes) {
    // Leaving out a variance v of f moves no chance by more than v / 20.
    constexpr double variance_left_out = 1e-3;
    const double tolerance = variance_left_out / std::max(1.0, kernel.sd * kernel.sd);
    fields.push_back(std::make_shared<BinaryField>(
        std::make_shared<LatentField>(factorise(domain->positions, mean, kernel, tolerance)),
        std::vector<Evidence>()));
  }
  return std::make_shared<AcyGpBelief>(std::move(fields), std::move(domain));
}

}  // namespace sonde
