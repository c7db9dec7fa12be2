#pragma once

// The E step: what the readings say about the unknown cells of a table.

#include <Eigen/Core>
#include <cstddef>
#include <map>
#include <vector>

#include "sonde/models/acygp/homogeneous/standard_table.h"

namespace sonde {

struct TableCell {
  Eigen::Index row = 0;
  Eigen::Index column = 0;
};

/// A normal law for the unknown cells. It is given jointly or row by row, and the other is empty.
struct Filling {
  Eigen::MatrixXd values;  ///< As StandardTable::values, with the mean of each unknown cell.
  double likelihood = 0;   ///< The log likelihood of the readings, without 2π.

  std::vector<TableCell> cells;
  Eigen::MatrixXd joint;  ///< The covariance of `cells`.

  /// The covariance within a row, by what was read in it. Rows are independent.
  std::map<AttributeSet, Eigen::MatrixXd> by_row;
};

/// For each attribute, a row for each row of the table and a column for each learned number of its
/// mean: how far that number's prior sd would move the residual. It may be left empty.
using Doubts = std::vector<Eigen::MatrixXd>;

/// Of every cell, in standard units.
struct CellLaws {
  Eigen::MatrixXd means;  ///< With the column of ones.
  Eigen::MatrixXd variances;
};

/// Fills the cells of each attribute in its `rows`, which must include those that matter.
[[nodiscard]] Filling fill_exactly(const StandardTable& table, const std::vector<StandardLaw>& laws,
                                   const std::vector<RowList>& rows);

[[nodiscard]] CellLaws exact_marginals(const StandardTable& table,
                                       const std::vector<StandardLaw>& laws, const Doubts& doubts);

/// Sees each process through its values at `inducing` inputs. The likelihood is a lower bound.
[[nodiscard]] Filling fill_by_inducing(const StandardTable& table,
                                       const std::vector<StandardLaw>& laws,
                                       const std::vector<RowList>& rows,
                                       const Eigen::MatrixXd& inducing);

[[nodiscard]] CellLaws induced_marginals(const StandardTable& table,
                                         const std::vector<StandardLaw>& laws, const Doubts& doubts,
                                         const Eigen::MatrixXd& inducing);

}  // namespace sonde
