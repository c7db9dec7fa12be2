#include "sonde/models/acygp/homogeneous/standard_table.h"

#include <algorithm>
#include <cmath>

namespace sonde {

using Eigen::Index;

Graph graph_of(const std::vector<StandardLaw>& laws) {
  Graph graph;
  for (const StandardLaw& law : laws) {
    graph.push_back(law.parents);
  }
  return graph;
}

StandardTable::StandardTable(const ModelSpec& spec, const Observations& table,
                             AttributeSet errors_to_hide)
    : inputs(table.inputs),
      values(Eigen::MatrixXd::Zero(table.rows(), table.values.cols() + 1)),
      read_in(table.rows()),
      read(spec.attributes.size()) {
  values.col(ones()).setOnes();
  for (std::size_t attribute = 0; attribute < attributes(); ++attribute) {
    const AttributeSpec& told = spec.attributes[attribute];
    const auto column = static_cast<Index>(attribute);
    for (Index row = 0; row < table.rows(); ++row) {
      if (!std::isnan(table.values(row, column))) {
        read[attribute].push_back(row);
        read_in[row] |= set_of(attribute);
      }
    }
    const Eigen::ArrayXd readings = table.values(read[attribute], column);
    const double error = told.known || table.noise.empty() ? 0 : table.noise[attribute].sd;
    double centre = readings.size() > 0 ? readings[0] : told.mean.value_or(0);
    // Readings that never vary leave only their size as a guide to how far others might.
    double scale = told.sd.value_or(std::max(std::abs(centre), error));
    if ((readings != centre).any()) {
      varying |= set_of(attribute);
      centre = readings.mean();
      scale = (readings - centre).matrix().stableNorm() / std::sqrt(readings.size());
    }
    scale = scale > 0 ? scale : 1;
    values(read[attribute], column) = (readings - centre) / scale;
    centres.push_back(centre);
    scales.push_back(scale);
    error_variances.push_back(std::pow(error / scale, 2));
    modelled |= told.known ? 0 : set_of(attribute);
    hidden |= error > 0 ? errors_to_hide & set_of(attribute) : 0;
  }
}

std::vector<RowList> StandardTable::rows_that_matter(const Graph& graph) const {
  const std::vector<AttributeSet> ancestors = ancestors_in(graph);
  std::vector<RowList> rows(attributes());
  for (Index row = 0; row < inputs.rows(); ++row) {
    AttributeSet matter = read_in[row];
    for (const std::size_t attribute : Members{read_in[row]}) {
      matter |= ancestors[attribute];
    }
    for (const std::size_t attribute : Members{matter & modelled}) {
      rows[attribute].push_back(row);
    }
  }
  return rows;
}

std::size_t StandardTable::unknown_cells(const std::vector<RowList>& rows) const {
  std::size_t count = 0;
  for (const std::size_t attribute : Members{modelled}) {
    count +=
        std::ranges::count_if(rows[attribute], [&](Index row) { return unknown(row, attribute); });
  }
  return count;
}

std::vector<StandardLaw> StandardTable::standardise(const Laws& laws) const {
  std::vector<StandardLaw> result(attributes());
  for (const std::size_t child : Members{modelled}) {
    const AttributeLaw& law = laws[child];
    StandardLaw& standard = result[child];
    const double scale = scales[child];
    const double white = std::pow(law.scatter / scale, 2) + folded_variance(child);
    standard.kernel = law.kernel;
    standard.variance = std::max(std::pow(law.sd / scale, 2), least_noise_ratio * white);
    standard.ratio = std::max(white / standard.variance, least_noise_ratio);
    standard.contrast = Eigen::VectorXd::Unit(values.cols(), static_cast<Index>(child));
    double mean = law.mean[0] - centres[child];
    for (const auto& [parent, weights] : law.parents) {
      standard.parents |= set_of(parent);
      standard.contrast[static_cast<Index>(parent)] = -weights(0, 0) * scales[parent] / scale;
      mean += weights(0, 0) * centres[parent];
    }
    standard.contrast[ones()] = -mean / scale;
  }
  return result;
}

AttributeLaw StandardTable::in_users_units(std::size_t attribute, const StandardLaw& law) const {
  const double scale = scales[attribute];
  const double white = law.variance * law.ratio - folded_variance(attribute);
  AttributeLaw result{
      .mean = Eigen::VectorXd::Constant(1, centres[attribute] - scale * law.contrast[ones()]),
      .sd = scale * std::sqrt(law.variance),
      .kernel = law.kernel,
      .scatter = scale * std::sqrt(std::max(white, 0.0))};
  for (const std::size_t parent : Members{law.parents}) {
    const double weight = -law.contrast[static_cast<Index>(parent)] * scale / scales[parent];
    result.parents.push_back({parent, Eigen::MatrixXd::Constant(1, 1, weight)});
    result.mean[0] -= weight * centres[parent];
  }
  return result;
}

}  // namespace sonde
