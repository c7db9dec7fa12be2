#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "sonde/models/acygp/law.h"
#include "sonde/models/acygp/observations.h"
#include "sonde/models/acygp/places.h"
#include "sonde/models/acygp/spec.h"
#include "sonde/models/acygp/structure/graph.h"

namespace sonde {

/// The least white noise, as a share of a process's variance, that keeps its matrix invertible.
inline constexpr double least_noise_ratio = 1e-8;

/// A normal attribute's law in standard units. Its residual, which is a row of the table times
/// `contrast`, has mean 0 and the covariance `variance` (correlations + `ratio` I).
struct StandardLaw {
  Kernel kernel;
  double variance = 1;
  double ratio = least_noise_ratio;
  AttributeSet parents = 0;
  Eigen::VectorXd contrast;  ///< 1 for itself, minus each parent's weight, and minus the mean.
};

[[nodiscard]] Graph graph_of(const std::vector<StandardLaw>& laws);

/// Observations with each attribute centred and scaled by the mean and sd of its readings.
///
/// A sensor's error is either folded into the white noise of its attribute, or hidden, so that the
/// true value is unknown even where it was read. Folding is exact if the attribute has no children.
struct StandardTable {
  StandardTable(const ModelSpec& spec, const Observations& table, AttributeSet errors_to_hide);

  [[nodiscard]] std::size_t attributes() const { return read.size(); }
  /// The last column of `values`.
  [[nodiscard]] Eigen::Index ones() const { return values.cols() - 1; }
  [[nodiscard]] bool unknown(Eigen::Index row, std::size_t attribute) const {
    return !has_member(read_in[row], attribute) || has_member(hidden, attribute);
  }
  [[nodiscard]] double folded_variance(std::size_t attribute) const {
    return has_member(hidden, attribute) ? 0 : error_variances[attribute];
  }

  /// For each attribute, the rows in which it or a descendant was read. Its other cells have no
  /// bearing on any reading.
  [[nodiscard]] std::vector<RowList> rows_that_matter(const Graph& graph) const;

  /// How many cells of `rows`, which has a list for each attribute, are unknown.
  [[nodiscard]] std::size_t unknown_cells(const std::vector<RowList>& rows) const;

  [[nodiscard]] std::vector<StandardLaw> standardise(const Laws& laws) const;
  [[nodiscard]] AttributeLaw in_users_units(std::size_t attribute, const StandardLaw& law) const;

  Eigen::MatrixXd inputs;
  Eigen::MatrixXd values;  ///< A column an attribute, with 0 where it is unread, then one of ones.
  std::vector<AttributeSet> read_in;  ///< By row.
  AttributeSet modelled = 0;
  AttributeSet hidden = 0;
  AttributeSet varying = 0;  ///< Those with two readings that differ.

  // By attribute.
  std::vector<RowList> read;
  std::vector<double> centres;
  std::vector<double> scales;
  std::vector<double> error_variances;
};

}  // namespace sonde
