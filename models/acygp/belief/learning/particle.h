#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "sonde/models/acygp/structure/graph.h"

namespace sonde {

/// One guess at an attribute's law, as in AttributeLaw, and at its state in each *row*: each point
/// at which anything has been read. A known attribute has only values.
struct FamilyGuess {
  AttributeSet parents = 0;
  std::size_t kernel = 0;  ///< On its menu.
  double sd = 1;
  double scatter = 0;
  Eigen::RowVectorXd mean;
  /// A row for each term of all attributes, a column a latent value. Those of no parent are 0.
  Eigen::MatrixXd weights;

  Eigen::MatrixXd field;   ///< The process f, which has variance 1. A column a latent value.
  Eigen::VectorXd values;  ///< True ones.
};

/// One for each attribute.
using Particle = std::vector<FamilyGuess>;

/// The paths through a particle's graph.
class Lineage {
 public:
  void trace(const Particle& particle);

  /// Parents come before their children.
  [[nodiscard]] const std::vector<std::size_t>& order() const { return order_; }
  [[nodiscard]] AttributeSet descendants(std::size_t of) const { return descendants_[of]; }

  /// Whether the graph has no cycle. If it has one, the rest means nothing.
  [[nodiscard]] bool acyclic() const { return order_.size() == descendants_.size(); }

 private:
  std::vector<std::size_t> order_;
  std::vector<AttributeSet> descendants_;
};

}  // namespace sonde
