#pragma once

#include <Eigen/Core>
#include <optional>

#include "sonde/sim/query/regression/regressors.h"

namespace sonde {

/// What readings tell about a few numbers, if their normal scores and the regressors are jointly
/// normal.
class TupleInformation {
 public:
  /// None unless there are several parts, and all are numbers without heavy ties.
  [[nodiscard]] static std::optional<TupleInformation> of(Answers answers,
                                                          const Eigen::VectorXd& slices,
                                                          Arena& arena);

  /// The mean divergence from the numbers' law before any reading, given the seen ones.
  [[nodiscard]] double after(const Design& design) const;

 private:
  Eigen::MatrixXf scores_;  ///< A row a world. The columns are uncorrelated, with variance up to 1.
};

}  // namespace sonde
