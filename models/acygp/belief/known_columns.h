#pragma once

// A scenario's known columns, as a model's inputs and parents.

#include <Eigen/Core>
#include <vector>

#include "sonde/core/options.h"
#include "sonde/models/acygp/spec.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

enum class InputRole {
  east,
  north,
  column,  ///< A known column of numbers.
  time,    ///< The same at all sites, and given by the data.
};

struct StudyInputs {
  std::vector<InputSpec> specs;
  std::vector<InputRole> roles;
};

/// From the option `inputs`. Throws InputError.
[[nodiscard]] StudyInputs read_study_inputs(const Options& options, const Domain& domain);

/// Every column that no attribute hides: a category if it holds texts, and otherwise a number.
[[nodiscard]] std::vector<AttributeSpec> known_attributes(const Domain& domain);

/// A known attribute at each site. Throws InputError at `where` if a site has none.
[[nodiscard]] Eigen::VectorXd site_values(const AttributeSpec& known, const Domain& domain,
                                          const Location& where);

/// The sites' lon,lat. Empty if they were given as x,y, or are not among the known columns.
[[nodiscard]] std::vector<Point> site_degrees(const Domain& domain);

}  // namespace sonde
