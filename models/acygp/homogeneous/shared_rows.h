#pragma once

#include <Eigen/Core>
#include <map>
#include <memory>
#include <vector>

#include "sonde/models/acygp/homogeneous/panel.h"

namespace sonde {

/// A panel that remembers its moments at the points of a grid, for every family to read.
class GriddedPanel {
 public:
  explicit GriddedPanel(std::unique_ptr<Panel> panel) : panel_(std::move(panel)) {}

  [[nodiscard]] Panel& panel() const { return *panel_; }
  [[nodiscard]] const GramMoments& at(const Kernel& kernel, double ratio);

 private:
  std::unique_ptr<Panel> panel_;
  std::map<std::pair<KernelKind, std::vector<double>>, GramMoments> remembered_;
};

/// The rows that one or more attributes are fitted on.
class SharedRows {
 public:
  /// Without `inducing` inputs, the whole is exact.
  SharedRows(const ModelSpec& spec, const StandardTable& table, RowList rows,
             const Eigen::MatrixXd& inducing);

  [[nodiscard]] const RowList& rows() const { return rows_; }

  /// The attributes with an unknown cell here.
  [[nodiscard]] AttributeSet uncertain() const { return uncertain_; }

  /// Must come before the rest, and ends the life of what they returned.
  void fill(const Filling& filling);

  [[nodiscard]] GriddedPanel& whole() const { return *whole_; }

  /// A few small blocks of the rows, some compact and some spread out, so that they show roughly
  /// where the optima lie at any length. A small table is its own sketch.
  [[nodiscard]] GriddedPanel& sketch() const { return sketch_ ? *sketch_ : *whole_; }

  /// A panel with inducing points that is far quicker than the whole and all but equal to it near
  /// this kernel, which takes a smooth one and many rows. Otherwise null.
  [[nodiscard]] Panel* shortcut(const Kernel& kernel, double ratio) const;

 private:
  const StandardTable& table_;
  const Eigen::MatrixXd& inducing_;
  RowList rows_;
  std::vector<RowList> blocks_;
  AttributeSet uncertain_ = 0;
  std::unique_ptr<GriddedPanel> whole_;
  std::unique_ptr<GriddedPanel> sketch_;
  Eigen::MatrixXd shortcut_inputs_;
  std::unique_ptr<Panel> shortcut_;
};

}  // namespace sonde
