#include <algorithm>
#include <iterator>
#include <utility>

#include "sonde/models/acygp/belief/acygp.h"
#include "sonde/models/acygp/belief/field_bank.h"
#include "sonde/sim/estimators/resolution.h"

namespace sonde {
namespace {

class AcyGpBelief final : public Belief, private Gaussian {
 public:
  AcyGpBelief(AttributeFields fields, std::shared_ptr<const Domain> domain)
      : fields_(std::move(fields)), domain_(std::move(domain)) {}

  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const override { return domain_; }

  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    AttributeFields fields = fields_;
    std::vector<Reading> own;
    for (std::size_t attribute = 0; attribute < fields.size(); ++attribute) {
      own.clear();
      std::ranges::copy_if(readings, std::back_inserter(own), [&](const Reading& reading) {
        return reading.value && index(reading.probe.attribute) == attribute;
      });
      if (!own.empty()) {
        std::visit([&](auto& field) { field = field->given(own, *domain_); }, fields[attribute]);
      }
    }
    return std::make_shared<AcyGpBelief>(std::move(fields), domain_);
  }

  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    return draw_fields(fields_, worlds, key);
  }

  [[nodiscard]] bool certain(Attribute attribute, Site site) const override {
    return std::visit([&](const auto& field) { return field->certain(site); },
                      fields_[index(attribute)]);
  }

  [[nodiscard]] const Gaussian* gaussian() const override {
    const auto is_normal = [](const auto& field) {
      return std::holds_alternative<NormalFieldPointer>(field);
    };
    return std::ranges::any_of(fields_, is_normal) ? this : nullptr;
  }

 private:
  [[nodiscard]] const NormalField& normal(Attribute attribute) const {
    return *std::get<NormalFieldPointer>(fields_[index(attribute)]);
  }

  [[nodiscard]] std::span<const double> means(Attribute attribute) const override {
    return normal(attribute).means();
  }

  void covariances(std::span<const Term> sum, Attribute attribute,
                   std::span<double> out) const override {
    normal(attribute).covariances(sum, attribute, out);
  }

  [[nodiscard]] double resolution(Attribute attribute) const override {
    return normal(attribute).resolution();
  }

  AttributeFields fields_;
  std::shared_ptr<const Domain> domain_;
};

BinaryFieldPointer binary_prior(const Process& process, std::span<const Point> sites) {
  // Leaving out a variance v of f moves no chance by more than v / 20.
  constexpr double variance_left_out = 1e-3;
  const double tolerance = variance_left_out / std::max(1.0, process.kernel.sd * process.kernel.sd);
  return std::make_shared<BinaryField>(
      std::make_shared<LatentField>(factorise(sites, process.mean, process.kernel, tolerance)));
}

NormalFieldPointer normal_prior(const Process& process, std::span<const Point> sites) {
  constexpr double tolerance = finest_spread * finest_spread / 100;
  return std::make_shared<NormalField>(
      std::make_shared<LatentField>(factorise(sites, process.mean, process.kernel, tolerance)),
      finest_spread * process.kernel.sd);
}

}  // namespace

std::shared_ptr<const Belief> acygp_belief(std::span<const Process> processes,
                                           std::shared_ptr<const Domain> domain) {
  AttributeFields fields;
  for (const Process& process : processes) {
    if (domain->type(static_cast<Attribute>(fields.size())) == ValueType::binary) {
      fields.emplace_back(binary_prior(process, domain->positions));
    } else {
      fields.emplace_back(normal_prior(process, domain->positions));
    }
  }
  return std::make_shared<AcyGpBelief>(std::move(fields), std::move(domain));
}

}  // namespace sonde
