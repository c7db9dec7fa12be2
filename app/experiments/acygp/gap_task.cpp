#include "sonde/app/experiments/acygp/gap_task.h"

#include <fmt/format.h>

#include <cmath>
#include <ctime>
#include <limits>

namespace sonde {
namespace {

using Eigen::Index;

constexpr double z_95 = 1.96;

/// The table that the model is shown, and the way back from its units.
class ShownTable {
 public:
  explicit ShownTable(const GapTask& task)
      : table{.inputs = task.inputs,
              .values = task.logarithms ? task.truth.array().log().matrix() : task.truth,
              .noise = std::vector<Noise>(task.spec.attributes.size())},
        logarithms_(task.logarithms) {
    for (const Gap& gap : task.gaps) {
      table.values(gap.rows, static_cast<Index>(gap.attribute))
          .setConstant(std::numeric_limits<double>::quiet_NaN());
    }
    auto values = table.values.array();
    const Row counts = values.isFinite().cast<double>().colwise().sum();
    centres_ = values.isFinite().select(values, 0).colwise().sum() / counts;
    values.rowwise() -= centres_;
    spreads_ = (values.isFinite().select(values.square(), 0).colwise().sum() / counts).sqrt();
    values.rowwise() /= spreads_;
  }

  [[nodiscard]] Eigen::MatrixXd restored(Eigen::MatrixXd shown) const {
    shown.array().rowwise() *= spreads_;
    shown.array().rowwise() += centres_;
    return logarithms_ ? shown.array().exp().matrix() : shown;
  }

  Observations table;

 private:
  using Row = Eigen::Array<double, 1, Eigen::Dynamic>;

  bool logarithms_;
  Row centres_;
  Row spreads_;
};

/// Fits `settled` alone, fills their empty cells and marks them known. Returns the number of fits.
std::size_t settle(AttributeSet settled, ModelSpec& spec, Observations& table,
                   const FitOptions& options) {
  ModelSpec alone{.inputs = spec.inputs, .other_edges = false};
  std::vector<Index> columns;
  for (const std::size_t attribute : Members{settled}) {
    alone.attributes.push_back(spec.attributes[attribute]);
    columns.push_back(static_cast<Index>(attribute));
    spec.attributes[attribute].known = true;
  }
  const Observations part{.inputs = table.inputs,
                          .values = table.values(Eigen::all, columns),
                          .noise = std::vector<Noise>(columns.size())};
  const Fit fit = fit_acygp(alone, part, options);
  const Prediction prediction = predict(alone, fit.laws, part, options);
  table.values(Eigen::all, columns) =
      part.values.array().isNaN().select(prediction.means, part.values);
  return fit.families_fitted;
}

double error_in(const Gap& gap, const GapTask& task, const Eigen::MatrixXd& predicted) {
  const auto column = static_cast<Index>(gap.attribute);
  const Eigen::ArrayXd truth = task.truth(gap.rows, column);
  const Eigen::ArrayXd misses = predicted(gap.rows, column).array() - truth;
  return task.error == GapTask::Error::mean_absolute
             ? misses.abs().mean()
             : misses.square().sum() / (truth - truth.mean()).square().sum();
}

}  // namespace

GapAttempt attempt(const GapTask& task, const FitOptions& options) {
  ShownTable shown(task);
  ModelSpec spec = task.spec;
  for (AttributeSpec& attribute : spec.attributes) {
    attribute.mean = 0;
  }

  const std::clock_t start = std::clock();
  const std::size_t first_fits =
      task.settled_first == 0 ? 0 : settle(task.settled_first, spec, shown.table, options);
  const Fit fit = fit_acygp(spec, shown.table, options);
  GapAttempt result{
      .structure = fit.structures.front(),
      .families_fitted = first_fits + fit.families_fitted,
      .training_cpu_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};

  const Prediction prediction = predict(spec, fit.laws, shown.table, options);
  result.filled = {.middle = shown.restored(prediction.means),
                   .low = shown.restored(prediction.means - z_95 * prediction.sds),
                   .high = shown.restored(prediction.means + z_95 * prediction.sds)};
  for (const Gap& gap : task.gaps) {
    result.errors.push_back(error_in(gap, task, result.filled.middle));
  }
  return result;
}

GapTask without_edges(GapTask task) {
  task.spec.edges.clear();
  task.spec.other_edges = false;
  return task;
}

std::string parents_text(const ModelSpec& spec, const Graph& graph) {
  std::vector<std::string> families;
  for (std::size_t child = 0; child < graph.size(); ++child) {
    std::vector<std::string> parents;
    for (const std::size_t parent : Members{graph[child]}) {
      parents.push_back(spec.attributes[parent].name);
    }
    if (!parents.empty()) {
      families.push_back(
          fmt::format("{} <- {}", spec.attributes[child].name, fmt::join(parents, ", ")));
    }
  }
  return families.empty() ? "no edges" : fmt::format("{}", fmt::join(families, "; "));
}

}  // namespace sonde
