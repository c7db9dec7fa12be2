#pragma once

#include <Eigen/Core>

#include "sonde/models/acygp/law.h"
#include "sonde/models/acygp/structure/search.h"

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

  /// Whether likelihood() is that of the readings whatever the laws, so that EM has nothing to do.
  [[nodiscard]] virtual bool complete() const { return false; }

  /// Whether expect() is a smooth function of the laws alone, so that EM may try leaps ahead.
  [[nodiscard]] virtual bool smooth() const { return false; }

  /// 0 if it uses none.
  [[nodiscard]] virtual std::size_t inducing_points() const { return 0; }

  /// The best graphs by its scores. A trainer may know a way to them that fits fewer families.
  [[nodiscard]] virtual SearchResult search(const Constraints& constraints,
                                            const SearchOptions& options) {
    return search_structures(constraints, *this, options);
  }
};

}  // namespace sonde
