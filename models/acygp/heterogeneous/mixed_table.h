#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "sonde/models/acygp/heterogeneous/row_moments.h"
#include "sonde/models/acygp/likelihood.h"
#include "sonde/models/acygp/observations.h"
#include "sonde/models/acygp/places.h"
#include "sonde/models/acygp/spec.h"
#include "sonde/models/acygp/structure/graph.h"

namespace sonde {

/// One attribute's readings, and their usual sizes. Priors are relative to those, and so free of
/// units and origin.
struct MixedColumn {
  const AttributeSpec* attribute = nullptr;
  Noise noise;
  RowList rows;  ///< Where it was read.
  Eigen::VectorXd readings;

  double centre = 0;  ///< Of its latent values.
  double scale = 1;
  double reading_scale = 1;
  bool constant = false;  ///< Whether it holds numbers, which are all the same.

  Eigen::Index first_term = 0;  ///< Among the terms of all attributes.
  Eigen::ArrayXd term_centres;
  double term_scale = 1;

  [[nodiscard]] Eigen::Index latents() const { return term_centres.size(); }
  /// With a scatter large enough for a density.
  [[nodiscard]] ValueLaw value_law(double scatter) const;
};

/// A table whose attributes may be of any types. It refers to the spec and the observations.
class MixedTable {
 public:
  /// Throws InputError for an exact reading that its attribute cannot have.
  MixedTable(const ModelSpec& spec, const Observations& observations);

  [[nodiscard]] const ModelSpec& spec() const { return spec_; }
  [[nodiscard]] const Eigen::MatrixXd& inputs() const { return observations_.inputs; }
  [[nodiscard]] Eigen::Index rows() const { return observations_.rows(); }
  [[nodiscard]] Eigen::Index terms() const { return terms_; }
  [[nodiscard]] AttributeSet all() const { return all_; }
  [[nodiscard]] AttributeSet modelled() const { return modelled_; }
  [[nodiscard]] const MixedColumn& column(std::size_t attribute) const {
    return columns_[attribute];
  }
  [[nodiscard]] double value(Eigen::Index row, std::size_t attribute) const {
    return observations_.values(row, static_cast<Eigen::Index>(attribute));
  }

  [[nodiscard]] AttributeSet read(Eigen::Index row) const { return read_[row]; }
  /// The cells that are unread, or were read with an error.
  [[nodiscard]] AttributeSet uncertain(Eigen::Index row) const {
    return modelled_ & (noisy_ | ~read_[row]);
  }
  [[nodiscard]] AttributeSet uncertain_anywhere() const { return uncertain_anywhere_; }

  /// The terms of all attributes at every row, taking readings at their word, and an unread cell to
  /// be like the rest of its column.
  [[nodiscard]] RowMoments plain_terms() const;

 private:
  const ModelSpec& spec_;
  const Observations& observations_;
  std::vector<MixedColumn> columns_;
  std::vector<AttributeSet> read_;
  Eigen::Index terms_ = 0;
  AttributeSet all_ = 0;
  AttributeSet modelled_ = 0;
  AttributeSet noisy_ = 0;
  AttributeSet uncertain_anywhere_ = 0;
};

}  // namespace sonde
