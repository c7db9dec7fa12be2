#include "sonde/models/acygp/belief/described/described_belief.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "sonde/models/acygp/belief/described/field_bank.h"
#include "sonde/models/acygp/belief/described/field_priors.h"
#include "sonde/models/acygp/belief/described/large_field_bank.h"

namespace sonde {
namespace {

class DescribedBelief final : public Belief, private Gaussian {
 public:
  DescribedBelief(AttributeFields fields, std::shared_ptr<const Domain> domain, Eigen::Index points)
      : fields_(std::move(fields)), domain_(std::move(domain)), points_(points) {}

  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const override { return domain_; }

  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    AttributeFields fields = fields_;
    std::vector<Reading> own;
    for (std::size_t attribute = 0; attribute < fields.size(); ++attribute) {
      const auto& old = fields_[attribute];
      if (const auto first = std::ranges::find(fields_, old); &*first != &old) {
        fields[attribute] = fields[first - fields_.begin()];
        continue;
      }
      own.clear();
      std::ranges::copy_if(readings, std::back_inserter(own), [&](const Reading& reading) {
        return reading.value && fields_[index(reading.probe.attribute)] == old;
      });
      if (!own.empty()) {
        std::visit([&](auto& field) { field = field->given(own, *domain_); }, fields[attribute]);
      }
    }
    return std::make_shared<DescribedBelief>(std::move(fields), domain_, points_);
  }

  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    const auto on_grid = [](const auto& any) {
      return std::visit([](const auto& field) { return field->latent().loadings.on_grid(); }, any);
    };
    return points_ > many_points || std::ranges::any_of(fields_, on_grid)
               ? draw_large_fields(fields_, worlds, key)
               : draw_fields(fields_, worlds, key);
  }

  [[nodiscard]] bool certain(Attribute attribute, Site site) const override {
    const auto* binary = std::get_if<BinaryFieldPointer>(&fields_[index(attribute)]);
    return binary != nullptr ? (*binary)->certain(site)
                             : normal(attribute).certain(attribute, site);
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
    return normal(attribute).means(attribute).first(domain_->sites.size());
  }

  void covariances(std::span<const Term> sum, Attribute attribute,
                   std::span<double> out) const override {
    normal(attribute).covariances(sum, attribute, out);
  }

  void covariances_at(Attribute attribute, Site site, std::span<const Site> others,
                      std::span<double> out) const override {
    normal(attribute).covariances_at(attribute, site, others, out);
  }

  void variances(Attribute attribute, std::span<double> out) const override {
    if (!normal(attribute).quick_variances(attribute, out)) {
      Gaussian::variances(attribute, out);
    }
  }

  [[nodiscard]] double resolution(Attribute attribute) const override {
    return normal(attribute).resolution(attribute);
  }

  AttributeFields fields_;
  std::shared_ptr<const Domain> domain_;
  Eigen::Index points_;
};

}  // namespace

bool is_described(const AcyGpSetting& setting) {
  if (!setting.laws) {
    return false;
  }
  const std::vector<AttributeSpec>& attributes = setting.spec.attributes;
  const auto normal = [&](std::size_t at) { return attributes[at].type == AttributeType::normal; };
  for (std::size_t child = 0; child < setting.modelled(); ++child) {
    const auto simple = [&](const ParentWeights& edge) {
      return attributes[edge.parent].known || (normal(edge.parent) && normal(child));
    };
    if ((!normal(child) && attributes[child].type != AttributeType::binary) ||
        !std::ranges::all_of((*setting.laws)[child].parents, simple)) {
      return false;
    }
  }
  return true;
}

std::shared_ptr<const Belief> described_belief(const AcyGpSetting& setting) {
  return DescribedBelief(field_priors(setting), setting.domain, setting.points())
      .given(setting.data);
}

}  // namespace sonde
