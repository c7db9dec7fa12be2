#include "sonde/models/acygp/homogeneous/inducing_basis.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sonde/models/acygp/homogeneous/homogeneous.h"

namespace sonde {

InducingBasis::InducingBasis(Kernel of, double ratio, const Eigen::MatrixXd& at)
    : kernel(std::move(of)) {
  constexpr double jitter = 1e-7;
  const Eigen::MatrixXd correlations = lower_correlations(kernel, at, jitter);
  const Eigen::VectorXd novelties = Cholesky(correlations).pivots();
  Eigen::Index kept = at.rows();
  while (kept > 1 && novelties[kept - 1] < 1e-4 * std::min(ratio, 0.1)) {
    --kept;
  }
  inputs = at.topRows(kept);
  factor = Cholesky(correlations.topLeftCorner(kept, kept));
}

Eigen::MatrixXd choose_inducing(const ModelSpec& spec, const StandardTable& table,
                                const std::vector<RowList>& rows, std::size_t asked) {
  // The weights of all attributes' features share one covariance matrix.
  constexpr std::size_t usual_weights = 4000;
  constexpr std::size_t most_weights = 10000;
  constexpr std::size_t usual_points = 400;
  RowList read;
  for (Eigen::Index row = 0; row < table.inputs.rows(); ++row) {
    if ((table.read_in[row] & table.modelled) != 0) {
      read.push_back(row);
    }
  }
  if (asked == 0 && std::max(read.size(), table.unknown_cells(rows)) <= largest_exact_table) {
    return {};
  }
  const std::size_t attributes = std::max<std::size_t>(size_of(table.modelled), 1);
  const std::size_t count =
      std::min(asked > 0 ? asked : std::min(usual_points, usual_weights / attributes), read.size());
  if (count > most_weights / attributes) {
    throw InputError(fmt::format("{} inducing points are too many; this model can have {}", asked,
                                 most_weights / attributes));
  }
  return inducing_inputs(spec, table.inputs(read, Eigen::all), static_cast<Eigen::Index>(count));
}

}  // namespace sonde
