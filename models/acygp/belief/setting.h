#pragma once

#include <Eigen/Core>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "sonde/models/acygp/law.h"
#include "sonde/models/acygp/spec.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// A modeller's guess at where an attribute's values lie.
struct RoughRange {
  double low = 0;
  double high = 0;
};

/// An AcyGP laid over a scenario's sites. Its *points* are the sites at the mission's date, and
/// then any other places or dates of earlier readings, to which a Site past the domain's last
/// refers.
struct AcyGpSetting {
  ModelSpec spec;            ///< Its attributes are the domain's, and then known columns.
  std::optional<Laws> laws;  ///< If nothing is left to learn.
  std::shared_ptr<const Domain> domain;

  Eigen::MatrixXd inputs;  ///< A row a point, a column an input.
  Eigen::MatrixXd known;   ///< A row a point, a column for each known attribute.
  std::vector<Reading> data;
  std::map<std::size_t, RoughRange> rough_ranges;  ///< By attribute.

  [[nodiscard]] Eigen::Index points() const { return inputs.rows(); }
  [[nodiscard]] std::size_t modelled() const { return domain->attributes.size(); }

  [[nodiscard]] std::optional<RoughRange> rough_range(std::size_t attribute) const {
    const auto found = rough_ranges.find(attribute);
    return found == rough_ranges.end() ? std::nullopt : std::optional(found->second);
  }

  /// The values of a known attribute.
  [[nodiscard]] auto column(std::size_t attribute) const {
    return known.col(static_cast<Eigen::Index>(attribute - modelled()));
  }
};

[[nodiscard]] constexpr Eigen::Index point_of(Site site) {
  return static_cast<Eigen::Index>(index(site));
}

}  // namespace sonde
