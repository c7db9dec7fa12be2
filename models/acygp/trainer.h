#pragma once

#include <Eigen/Core>

#include "sonde/models/acygp/law.h"
#include "sonde/models/acygp/structure/graph.h"

namespace sonde {

/// What a model says of each cell of a table: a row a row, and a column an attribute.
struct Prediction {
  Eigen::MatrixXd means;  ///< Of the true value; for a category, its likeliest label.
  Eigen::MatrixXd sds;    ///< For a category, that of whether it has this label.
};

/// The two steps of structural EM (thesis Algorithm 15) on one table. As a scorer it gives expected
/// log likelihoods, under the last expect(); before the first, each attribute stands alone.
class Trainer : public FamilyScorer {
 public:
  /// Works out the law of the unknown cells, and returns the log likelihood of the known ones, or a
  /// lower bound on it.
  virtual double expect(const Laws& laws) = 0;

  /// The numbers that give likelihood().
  [[nodiscard]] virtual AttributeLaw maximise(std::size_t child, AttributeSet parents) = 0;
};

}  // namespace sonde
