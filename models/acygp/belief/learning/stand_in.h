#pragma once

#include <Eigen/Core>
#include <cstddef>

#include "sonde/models/acygp/belief/learning/evidence_table.h"

namespace sonde {

/// Readings of an attribute's latent values with normal errors, which say much what its real
/// readings do; for a normal attribute, just the same. They guide the samplers' proposals, so a
/// poor likeness costs time and never accuracy.
struct StandIn {
  /// `usual_scatter` is where the likeness is best.
  StandIn(const LearningModel& model, const EvidenceTable& evidence, std::size_t attribute,
          double usual_scatter);

  Eigen::MatrixXd targets;  ///< A row a row, a column a latent value.
  /// Of each row's error, apart from the scatter. Infinite where there is no stand-in.
  Eigen::VectorXd variances;

  /// With scatter s, a row's precision is about its share / (s² + least_variance).
  Eigen::VectorXd shares;
  double least_variance = 0;
  bool any = false;
};

}  // namespace sonde
