#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <memory>
#include <vector>

#include "sonde/models/acygp/belief/learning/kernel_menu.h"
#include "sonde/models/acygp/belief/parameters.h"
#include "sonde/models/acygp/belief/setting.h"
#include "sonde/models/acygp/likelihood.h"
#include "sonde/models/acygp/structure/constraints.h"
#include "sonde/models/acygp/weight_rules.h"

namespace sonde {

struct LearningOptions {
  std::size_t particles = 256;
  std::size_t refit = 1;  ///< Sweeps of MCMC for each halving of the effective number of particles.
};

/// What every belief of one model shares, whatever its readings. Threads may share it.
class LearningModel {
 public:
  LearningModel(std::shared_ptr<const AcyGpSetting> its_setting,
                const LearningOptions& its_options);

  /// Known ones included.
  [[nodiscard]] std::size_t attributes() const { return setting->spec.attributes.size(); }
  [[nodiscard]] const AttributeSpec& attribute(std::size_t at) const {
    return setting->spec.attributes[at];
  }
  [[nodiscard]] bool labelled(std::size_t at) const {
    return attribute(at).type == AttributeType::binary ||
           attribute(at).type == AttributeType::category;
  }
  [[nodiscard]] bool normal(std::size_t at) const {
    return attribute(at).type == AttributeType::normal;
  }

  /// The terms of all attributes are numbered in one list. An attribute has as many latent values
  /// as terms.
  [[nodiscard]] Eigen::Index first_term(std::size_t at) const { return first_terms_[at]; }
  [[nodiscard]] Eigen::Index terms(std::size_t at) const {
    return first_terms_[at + 1] - first_terms_[at];
  }
  [[nodiscard]] Eigen::Index all_terms() const { return first_terms_.back(); }

  /// Attributes whose kernels are alike share one.
  [[nodiscard]] std::size_t menu_number(std::size_t at) const { return menu_numbers_[at]; }
  [[nodiscard]] const KernelMenu& menu(std::size_t at) const { return menus_[menu_numbers_[at]]; }

  [[nodiscard]] const WeightRules& rules(std::size_t parent, std::size_t child) const {
    return rules_[child * attributes() + parent];
  }

  /// Adds what a parent's values give a child. `weights` has a row for each term of all attributes,
  /// and `latents` a row for each value.
  template <class Values, class Latents>
  void add_effect(std::size_t parent, const Values& values, const Eigen::MatrixXd& weights,
                  Latents&& latents) const {
    using Scalar = typename Values::Scalar;
    const AttributeType type = attribute(parent).type;
    const bool own_term = type == AttributeType::normal || type == AttributeType::binary;
    for (Eigen::Index latent = 0; latent < weights.cols(); ++latent) {
      for (Eigen::Index term = 0; term < terms(parent); ++term) {
        const auto weight = static_cast<Scalar>(weights(first_term(parent) + term, latent));
        if (own_term) {
          latents.col(latent) += weight * values;
          continue;
        }
        const ValueLaw law(attribute(parent), 0);
        latents.col(latent) += weight * values.unaryExpr([&](Scalar value) {
          return static_cast<Scalar>(law.term(value, term));
        });
      }
    }
  }

  std::shared_ptr<const AcyGpSetting> setting;
  LearningOptions options;
  Constraints constraints;
  std::vector<ParameterSource> parameters;  ///< Of the domain.

 private:
  std::vector<Eigen::Index> first_terms_{0};
  std::vector<KernelMenu> menus_;
  std::vector<std::size_t> menu_numbers_;
  std::vector<WeightRules> rules_;
};

}  // namespace sonde
