#include <algorithm>
#include <cmath>

#include "sonde/models/acygp/homogeneous/homogeneous.h"
#include "sonde/models/acygp/homogeneous/inducing_basis.h"
#include "sonde/models/acygp/homogeneous/regression.h"
#include "sonde/models/acygp/kernel_space.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

/// A learned mean or weight has a wide prior: this many sds of the child, for one of the parent.
constexpr double prior_width = 3;

/// The terms of the child's mean whose numbers were learned, times the sd of their prior.
MatrixXd doubts_of(const ModelSpec& spec, const StandardTable& table, std::size_t child,
                   const StandardLaw& law, const MatrixXd& means) {
  const bool mean_fixed = spec.attributes[child].mean.has_value();
  const Limits limits = weight_limits(spec, child);
  const double width = prior_width * std::sqrt(std::max(1.0, law.variance));
  MatrixXd doubts = MatrixXd::Constant(means.rows(), mean_fixed ? 0 : 1, width);
  for (const std::size_t parent : Members{law.parents}) {
    const auto at = static_cast<Index>(parent);
    const double room =
        (limits.most[at] - limits.least[at]) * table.scales[parent] / table.scales[child];
    if (room > 0) {
      const double origin = mean_fixed ? table.centres[parent] / table.scales[parent] : 0;
      doubts.conservativeResize(Eigen::NoChange, doubts.cols() + 1);
      doubts.rightCols(1) = (means.col(at).array() + origin) * std::min(width, room / 2);
    }
  }
  return doubts;
}

/// Numbers fitted to n readings make their errors look too small, and add errors of their own. For
/// k numbers the variance grows by about (n + k) / (n - k), which is Akaike's final prediction
/// error.
double optimism(const ModelSpec& spec, const StandardTable& table, std::size_t child,
                Index in_mean) {
  const AttributeSpec& told = spec.attributes[child];
  if (told.sd && told.scatter) {
    return 1;
  }
  const KernelSpace space(spec, child, table.inputs(table.read[child], Eigen::all));
  const Index in_kernel = space.size() + (told.sd ? 0 : 1) + (told.scatter ? 0 : 1);
  const auto numbers = static_cast<double>(in_mean + in_kernel);
  const double readings = std::max(static_cast<double>(table.read[child].size()), 2 * numbers);
  return (readings + numbers) / (readings - numbers);
}

}  // namespace

Prediction predict_homogeneous(const ModelSpec& spec, const Laws& laws, const Observations& table,
                               const FitOptions& options) {
  const StandardTable standard(spec, table, ~AttributeSet{0});
  Prediction prediction{.means = table.values,
                        .sds = MatrixXd::Zero(table.rows(), standard.ones())};
  if (standard.hidden == 0 && !table.values.hasNaN()) {
    return prediction;
  }
  std::vector<StandardLaw> standard_laws = standard.standardise(laws);
  const MatrixXd inducing = choose_inducing(
      spec, standard, standard.rows_that_matter(graph_of(standard_laws)), options.inducing_points);
  const auto condition = [&](const Doubts& doubts) {
    return inducing.rows() == 0 ? exact_marginals(standard, standard_laws, doubts)
                                : induced_marginals(standard, standard_laws, doubts, inducing);
  };
  CellLaws cells = condition({});
  Doubts doubts(laws.size());
  bool learned = false;
  for (const std::size_t child : Members{standard.modelled}) {
    doubts[child] = doubts_of(spec, standard, child, standard_laws[child], cells.means);
    const double factor = optimism(spec, standard, child, doubts[child].cols());
    standard_laws[child].variance *= factor;
    learned |= doubts[child].cols() > 0 || factor > 1;
  }
  if (learned) {
    cells.variances = condition(doubts).variances;
  }

  for (const std::size_t attribute : Members{standard.modelled}) {
    const auto column = static_cast<Index>(attribute);
    const double scale = standard.scales[attribute];
    for (Index row = 0; row < table.rows(); ++row) {
      if (standard.unknown(row, attribute)) {
        prediction.means(row, column) =
            standard.centres[attribute] + scale * cells.means(row, column);
        prediction.sds(row, column) = scale * std::sqrt(cells.variances(row, column));
      }
    }
  }
  return prediction;
}

}  // namespace sonde
