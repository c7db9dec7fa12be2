#pragma once

// Tables drawn from an AcyGP whose attributes may be of any types.

#include <Eigen/Core>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "sonde/models/acygp/law.h"
#include "sonde/models/acygp/likelihood.h"
#include "sonde/models/acygp/observations.h"
#include "support/gaps.h"

namespace sonde::testing {

/// A category has three labels, and a fraction is a percentage.
[[nodiscard]] inline AttributeSpec attribute_of(AttributeType type) {
  AttributeSpec attribute{.name = "value", .type = type, .whole = 100};
  if (type == AttributeType::category) {
    attribute.labels = {"sand", "rock", "mud"};
  }
  return attribute;
}

/// Over a unit square. Parents come before their children.
struct MixedModel {
  ModelSpec spec{.inputs = {{"x"}, {"y"}}};
  Laws laws;

  struct Numbers {
    double mean = 0;
    double sd = 1;
    double length = 0.2;
    double scatter = 0.4;
  };

  MixedModel& add(AttributeType type, const Numbers& numbers) {
    AttributeSpec& attribute = spec.attributes.emplace_back(attribute_of(type));
    attribute.name += std::to_string(laws.size());
    laws.push_back({.mean = Eigen::VectorXd::Constant(
                        static_cast<Eigen::Index>(attribute.latents()), numbers.mean),
                    .sd = numbers.sd,
                    .kernel = {.lengths = {numbers.length, numbers.length}},
                    .scatter = numbers.scatter});
    return *this;
  }

  /// To the attribute added last. The weights of later labels alternate in sign.
  MixedModel& from(std::size_t parent, double weight) {
    Eigen::MatrixXd weights(laws.back().mean.size(), laws[parent].mean.size());
    for (Eigen::Index i = 0; i < weights.size(); ++i) {
      weights(i) = i % 2 == 0 ? weight : -weight;
    }
    laws.back().parents.push_back({parent, weights});
    return *this;
  }

  /// True values at scattered places. Each process is a sum of many random waves.
  [[nodiscard]] Observations draw(Eigen::Index rows, RandomStream& random) const {
    Observations table{
        .inputs = Eigen::MatrixXd::NullaryExpr(rows, 2, [&] { return random.uniform(); }),
        .values = Eigen::MatrixXd(rows, laws.size()),
        .noise = std::vector<Noise>(laws.size())};
    for (Eigen::Index at = 0; at < table.values.cols(); ++at) {
      const AttributeLaw& law = laws[at];
      Eigen::MatrixXd latents = law.mean.replicate(1, rows);
      for (auto latent : latents.rowwise()) {
        latent += law.sd * process(table.inputs / law.kernel.lengths[0], random).transpose();
      }
      for (Eigen::Index row = 0; row < rows; ++row) {
        for (const auto& [parent, weights] : law.parents) {
          const ValueLaw source(spec.attributes[parent], 0);
          for (Eigen::Index term = 0; term < weights.cols(); ++term) {
            latents.col(row) +=
                weights.col(term) *
                source.term(table.values(row, static_cast<Eigen::Index>(parent)), term);
          }
        }
        table.values(row, at) =
            ValueLaw(spec.attributes[at], law.scatter)
                .draw({latents.col(row).data(), spec.attributes[at].latents()}, random);
      }
    }
    return table;
  }

 private:
  static Eigen::VectorXd process(const Eigen::MatrixXd& places, RandomStream& random) {
    constexpr int waves = 200;
    Eigen::ArrayXf sum = Eigen::ArrayXf::Zero(places.rows());
    for (int wave = 0; wave < waves; ++wave) {
      Eigen::ArrayXd angles = random.normal() * places.col(0);
      angles += random.normal() * places.col(1).array();
      angles += 2 * std::numbers::pi * random.uniform();
      sum += angles.cast<float>().eval().cos();
    }
    return sum.cast<double>() * std::sqrt(2.0 / waves);
  }
};

/// Five binary attributes, each but the first the child of the one before.
[[nodiscard]] inline MixedModel binary_chain() {
  MixedModel model;
  model.add(AttributeType::binary, {});
  for (std::size_t parent = 0; parent < 4; ++parent) {
    model.add(AttributeType::binary, {.mean = -1.5}).from(parent, 3);
  }
  return model;
}

/// One attribute of each type.
[[nodiscard]] inline MixedModel every_type() {
  MixedModel model;
  model.add(AttributeType::normal, {.scatter = 0.7});
  model.add(AttributeType::binary, {}).from(0, 1.5);
  model.add(AttributeType::category, {}).from(0, -1.2);
  model.add(AttributeType::fraction, {.mean = -2.5, .scatter = 0.6}).from(1, 1.5);
  model.add(AttributeType::positive, {.sd = 0.5}).from(2, 0.7);
  model.add(AttributeType::count, {.mean = 1.5, .sd = 0.5}).from(3, -0.04);
  return model;
}

}  // namespace sonde::testing
