#pragma once

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "sonde/models/acygp/homogeneous/filling.h"

namespace sonde {

/// All that the likelihood of any family needs to know of some rows, for one matrix
/// K = correlations + ratio I. A law's expected log likelihood is minus half of
///
///     rows log(variance) + complexity + contrastᵀ gram contrast / variance.
struct GramMoments {
  Eigen::MatrixXd gram;   ///< The expectation of Yᵀ K⁻¹ Y, for the table's values Y.
  double complexity = 0;  ///< log |K|, and with inducing points the price of what they miss.
  double rows = 0;
  double ratio = 0;
  double missed = 0;  ///< That price. The exact likelihood is higher by about half of it.
};

/// Derivatives of a log likelihood.
struct Slopes {
  Eigen::VectorXd kernel;  ///< By Kernel::parameters().
  double ratio = 0;
};

/// Some rows of a table as the E step filled it.
class Panel {
 public:
  virtual ~Panel() = default;

  [[nodiscard]] virtual GramMoments moments(const Kernel& kernel, double ratio) = 0;

  /// For a law with the kernel and ratio of the last moments().
  [[nodiscard]] virtual Slopes slopes(const StandardLaw& law) const = 0;
};

[[nodiscard]] std::unique_ptr<Panel> exact_panel(const StandardTable& table, const Filling& filling,
                                                 RowList rows);

/// Gives the lower bound of Titsias (2009). The filling must be one by rows.
[[nodiscard]] std::unique_ptr<Panel> induced_panel(const StandardTable& table,
                                                   const Filling& filling, const RowList& rows,
                                                   const Eigen::MatrixXd& inducing);

/// Takes the blocks of rows as independent.
[[nodiscard]] std::unique_ptr<Panel> composite_panel(const StandardTable& table,
                                                     const Filling& filling,
                                                     const std::vector<RowList>& blocks);

}  // namespace sonde
