#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "sonde/models/acygp/spec.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// Which number of an attribute's law a query's parameter is.
struct ParameterSource {
  enum class Kind { edge, weight, length };

  Kind kind = Kind::edge;
  std::size_t child = 0;
  std::size_t parent = 0;   ///< Of an edge or a weight.
  Eigen::Index term = 0;    ///< Of a weight.
  Eigen::Index latent = 0;  ///< Likewise.
  std::size_t input = 0;    ///< Of a length.

  ParameterTraits traits;
};

/// `edge(from, to)`, `weight(from, to)` with a label after them for each end that is a category,
/// `length(attribute, input)`, and `length(attribute)` for the first input. Throws InputError if
/// the rules for edges contradict one another.
[[nodiscard]] std::vector<ParameterSource> parameter_sources(const ModelSpec& spec);

}  // namespace sonde
