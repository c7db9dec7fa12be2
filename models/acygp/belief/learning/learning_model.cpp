#include "sonde/models/acygp/belief/learning/learning_model.h"

#include <algorithm>
#include <utility>

namespace sonde {

LearningModel::LearningModel(std::shared_ptr<const AcyGpSetting> its_setting,
                             const LearningOptions& its_options)
    : setting(std::move(its_setting)),
      options(its_options),
      constraints(setting->spec),
      parameters(parameter_sources(setting->spec)) {
  for (const AttributeSpec& each : setting->spec.attributes) {
    first_terms_.push_back(first_terms_.back() + static_cast<Eigen::Index>(each.terms()));
  }
  for (std::size_t child = 0; child < setting->modelled(); ++child) {
    KernelMenu own(setting, child);
    const auto alike =
        std::ranges::find_if(menus_, [&](const KernelMenu& other) { return own.same_as(other); });
    menu_numbers_.push_back(static_cast<std::size_t>(alike - menus_.begin()));
    if (alike == menus_.end()) {
      menus_.push_back(std::move(own));
    }
    for (std::size_t parent = 0; parent < attributes(); ++parent) {
      rules_.emplace_back(setting->spec, parent, child);
    }
  }
}

}  // namespace sonde
