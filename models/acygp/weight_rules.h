#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "sonde/models/acygp/spec.h"

namespace sonde {

/// What a spec's rules say of the weights of one edge. These have a row for each term of the
/// parent, and a column for each latent value of the child.
struct WeightRules {
  /// One weight is at least another of the same term.
  struct Precedence {
    Eigen::Index term;
    Eigen::Index higher;
    Eigen::Index lower;
  };

  WeightRules(const ModelSpec& spec, std::size_t parent, std::size_t child);

  /// Whether the weights of one term, which are in a row of `weights`, are allowed.
  [[nodiscard]] bool allow(const Eigen::Ref<const Eigen::MatrixXd>& weights,
                           Eigen::Index term) const;

  Eigen::ArrayXXd least;
  Eigen::ArrayXXd most;
  std::vector<Precedence> precedences;
};

}  // namespace sonde
