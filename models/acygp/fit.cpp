#include "sonde/models/acygp/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "sonde/models/acygp/heterogeneous/heterogeneous.h"
#include "sonde/models/acygp/homogeneous/homogeneous.h"
#include "sonde/models/acygp/places.h"
#include "sonde/models/acygp/structural_em.h"
#include "sonde/models/acygp/training_rules.h"

namespace sonde {
namespace {

using Eigen::Index;

/// A table with over twice this many readings of an attribute has its graph learned from a sample.
/// An edge that so many rows do not show is too weak to change a prediction.
constexpr Index search_sample = 4000;

bool homogeneous(const ModelSpec& spec) {
  return std::ranges::all_of(spec.attributes, [](const AttributeSpec& attribute) {
    const bool own_term =
        attribute.type == AttributeType::binary || attribute.type == AttributeType::fraction;
    return attribute.type == AttributeType::normal || (attribute.known && own_term);
  });
}

void check(const ModelSpec& spec, const Observations& table) {
  std::ignore = Constraints(spec);
  if (!table.inputs.allFinite()) {
    throw InputError("every row needs a finite number for each input");
  }
  for (Index column = 0; column < table.values.cols(); ++column) {
    const AttributeSpec& attribute = spec.attributes[column];
    const auto values = table.values.col(column).array();
    if (values.isInf().any() || (attribute.known && values.isNaN().any())) {
      throw InputError(
          attribute.where,
          fmt::format("{} needs a finite number in every {}", in_quotes(attribute.name),
                      attribute.known ? "row" : "cell that is not empty"));
    }
  }
}

std::unique_ptr<Trainer> trainer_for(const ModelSpec& spec, const Observations& table,
                                     const FitOptions& options) {
  return homogeneous(spec) ? homogeneous_trainer(spec, table, options)
                           : heterogeneous_trainer(spec, table, options);
}

AttributeSet noisy_parents(const ModelSpec& spec, const Observations& table, const Graph& graph) {
  AttributeSet noisy = 0;
  for (const AttributeSet parents : graph) {
    for (const std::size_t parent : Members{table.noise.empty() ? 0 : parents}) {
      noisy |= table.noise[parent].sd > 0 && !spec.attributes[parent].known ? set_of(parent) : 0;
    }
  }
  return noisy;
}

/// Rows picked as if at random, until each attribute has `readings` or no more to give.
Observations sample_of(const Observations& table, Index readings) {
  RowList rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::sort(rows, {}, scramble);
  Eigen::ArrayX<Index> counts = Eigen::ArrayX<Index>::Zero(table.values.cols());
  RowList kept;
  for (const Index row : rows) {
    const Eigen::ArrayX<bool> read = table.values.row(row).array().isFinite();
    if ((read && counts < readings).any()) {
      counts += read.cast<Index>();
      kept.push_back(row);
    }
  }
  return {table.inputs(kept, Eigen::all), table.values(kept, Eigen::all), table.noise};
}

Fit fit_structure(const ModelSpec& spec, const Observations& table, const FitOptions& options) {
  const ModelSpec supported = without_unsupported_edges(spec, table);
  Fit fit;
  // EM fills a mostly empty column as if it had no parents, and then finds too little sign of any.
  // As a leaf it is fitted on its own rows alone, so it finds its parents first.
  if (const auto first = with_sparse_attributes_last(supported, table);
      first && homogeneous(spec)) {
    fit = structural_em(*trainer_for(*first, table, options), Constraints(*first), options);
  }
  return structural_em(*trainer_for(supported, table, options), Constraints(supported), options,
                       std::move(fit));
}

}  // namespace

Fit fit_acygp(const ModelSpec& spec, const Observations& table, const FitOptions& options) {
  check(spec, table);
  if (!homogeneous(spec)) {
    return fit_structure(spec, table, options);
  }
  const bool sampled =
      spec.attributes.size() > 1 &&
      table.values.array().isFinite().colwise().count().maxCoeff() > 2 * search_sample;
  Fit fit = fit_structure(spec, sampled ? sample_of(table, search_sample) : table, options);

  // A child follows its parent's true value, and a weight fitted to noisy readings is too small.
  const Graph& graph = fit.structures.front().graph;
  const AttributeSet noisy = noisy_parents(spec, table, graph);
  if (sampled || noisy != 0) {
    const ModelSpec settled = with_graph(spec, graph);
    const auto trainer = homogeneous_trainer(settled, table, options, noisy);
    fit.laws = refine_laws(*trainer, Constraints(settled), std::move(fit.laws));
    fit.inducing_points = trainer->inducing_points();
    fit.sampled = sampled;
  }
  return fit;
}

Prediction predict(const ModelSpec& spec, const Laws& laws, const Observations& table,
                   const FitOptions& options) {
  check(spec, table);
  return homogeneous(spec) ? predict_homogeneous(spec, laws, table, options)
                           : predict_heterogeneous(spec, laws, table, options);
}

}  // namespace sonde
