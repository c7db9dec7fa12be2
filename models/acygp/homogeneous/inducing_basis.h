#pragma once

#include <Eigen/Core>

#include "sonde/models/acygp/homogeneous/cholesky.h"
#include "sonde/models/acygp/homogeneous/standard_table.h"

namespace sonde {

/// A process of variance 1 as seen through its values at a few inputs: a weighted sum of features,
/// whose weights are independent standard normals (Titsias 2009).
struct InducingBasis {
  /// Tables are taken this many rows at a time, which bounds the memory for features.
  static constexpr Eigen::Index batch = 1024;

  /// Keeps only as many of the first rows of `at` as it takes for the rest to add next to nothing,
  /// beside white noise of this `ratio`. A smooth process needs few.
  InducingBasis(Kernel of, double ratio, const Eigen::MatrixXd& at);

  /// A column for each row of `at`. What its squares lack of 1 is the variance left unseen.
  [[nodiscard]] Eigen::MatrixXd features(const Eigen::Ref<const Eigen::MatrixXd>& at) const {
    return factor.whiten(kernel.correlations(inputs, at));
  }

  Kernel kernel;
  Eigen::MatrixXd inputs;
  Cholesky factor;
};

/// The inducing inputs for a table with these `rows` for each attribute: as many as were `asked`
/// for, or if that is 0, none unless the table is too large to treat exactly.
[[nodiscard]] Eigen::MatrixXd choose_inducing(const ModelSpec& spec, const StandardTable& table,
                                              const std::vector<RowList>& rows, std::size_t asked);

}  // namespace sonde
