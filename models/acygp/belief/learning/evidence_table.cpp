#include "sonde/models/acygp/belief/learning/evidence_table.h"

#include <algorithm>

#include "sonde/sim/world/belief.h"

namespace sonde {

bool EvidenceTable::add(const Reading& reading, const LearningModel& model) {
  const std::size_t attribute = index(reading.probe.attribute);
  const Domain& domain = *model.setting->domain;
  const ValueLaw law(model.attribute(attribute), 0);
  Reading held = reading;
  if (law.type() == AttributeType::fraction &&
      static_cast<float>(*held.value) == static_cast<float>(law.whole())) {
    held.value = law.whole();  // Worlds hold floats.
  }
  if ((law.labelled() || reading.probe.noise.exact()) && !law.allows(*held.value)) {
    throw ImpossibleReading(reading, domain);
  }

  const Eigen::Index row = row_of(reading.probe.site);
  if (row == rows()) {
    points_.push_back(point_of(reading.probe.site));
    cells_.resize(cells_.size() + attributes_);
    read_.push_back(0);
  }
  PooledReadings& pooled = cells_[row * attributes_ + attribute];
  const bool was_exact = pooled.exact;
  if (law.labelled()) {
    pooled.add_label(held, law.latents() + 1, domain);
  } else {
    pooled.add_number(held, 0, domain);
  }
  read_[row] |= pooled.any() ? set_of(attribute) : 0;
  return !was_exact;
}

Eigen::Index EvidenceTable::row_of(Site site) const {
  return std::ranges::find(points_, point_of(site)) - points_.begin();
}

}  // namespace sonde
