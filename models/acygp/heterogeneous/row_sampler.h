#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "sonde/models/acygp/heterogeneous/mixed_table.h"
#include "sonde/models/acygp/law.h"
#include "sonde/models/acygp/likelihood.h"

namespace sonde {

/// Weighted draws of one row's uncertain cells. Values are drawn from parents to children and
/// weighted by the readings, so a child's reading informs its parents.
class RowSampler {
 public:
  /// `cavities` has, for each attribute, the law of its processes at every row of the table given
  /// the other rows.
  RowSampler(const MixedTable& table, const Laws& laws, const std::vector<RowMoments>& cavities);

  [[nodiscard]] AttributeSet descendants(std::size_t attribute) const {
    return descendants_[attribute];
  }

  /// Heeds only the attributes `among`, which holds the parents of each of its members. It makes
  /// more draws than `least` if their weights are uneven.
  void draw(Eigen::Index row, AttributeSet among, Eigen::Index least, Key key);

  /// Of an uncertain cell's value, in one row. For a label, of whether it is each but the first.
  [[nodiscard]] RowMoments values(std::size_t attribute) const;
  /// Of the terms that it adds to its children, likewise.
  [[nodiscard]] RowMoments terms(std::size_t attribute) const;

  /// What the readings of an uncertain cell's descendants say of its processes, in one row.
  [[nodiscard]] GaussianSites message(std::size_t attribute) const;

 private:
  /// A row for each draw.
  struct Cell {
    Eigen::ArrayXXd processes;  ///< Less their cavity's mean.
    Eigen::ArrayXXd latents;
    Eigen::ArrayXd values;
    /// For values(): given the latent values if no other reading depends on it, and else as drawn.
    RowMoments moments;
    Eigen::ArrayXd log_weights;
  };

  [[nodiscard]] Eigen::ArrayXXd expected_latents(std::size_t attribute, Eigen::Index count) const;
  void draw_latents(std::size_t attribute, Eigen::Index count, RandomStream& random);
  void draw_labels(std::size_t attribute, RandomStream& random);
  void draw_numbers(std::size_t attribute, RandomStream& random);
  [[nodiscard]] bool informs_others(std::size_t attribute) const;
  [[nodiscard]] Eigen::ArrayXd weights(AttributeSet among) const;

  const MixedTable& table_;
  const Laws& laws_;
  const std::vector<RowMoments>& cavities_;
  std::vector<ValueLaw> value_laws_;
  Graph parents_;
  std::vector<AttributeSet> descendants_;
  std::vector<std::size_t> order_;  ///< Parents first.

  Eigen::Index row_ = 0;
  AttributeSet drawn_ = 0;
  double power_ = 1;  ///< Of the weights.
  std::vector<Cell> cells_;
  Eigen::ArrayXd weights_;
};

}  // namespace sonde
