#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "sonde/models/acygp/climb.h"
#include "sonde/models/acygp/kernel.h"
#include "sonde/models/acygp/spec.h"

namespace sonde {

/// The kernels that a spec leaves open to an attribute, as points for an optimiser. Coordinates are
/// relative to how far the inputs spread, so they do not depend on their units or origin.
class KernelSpace {
 public:
  /// `inputs` has a row for each place that the kernel is learned from.
  KernelSpace(const ModelSpec& spec, std::size_t attribute, const Eigen::MatrixXd& inputs);

  /// 0 if the spec fixes the kernel.
  [[nodiscard]] Eigen::Index size() const { return limits_.least.size(); }
  [[nodiscard]] const Limits& limits() const { return limits_; }

  /// The point 0 has lengths as long as the spread of the inputs.
  [[nodiscard]] Kernel kernel(const Eigen::VectorXd& point) const;
  [[nodiscard]] Eigen::VectorXd point(const Kernel& kernel) const;

  /// Turns Kernel::gradient() into one by the coordinates.
  [[nodiscard]] Eigen::VectorXd gradient(const Eigen::VectorXd& by_parameters) const;

  /// Points to search from, with lengths that rise from the spacing of the inputs to past their
  /// spread. Waves start at the strongest frequencies in `values`, which were read at `inputs`.
  [[nodiscard]] std::vector<Eigen::VectorXd> starts(const Eigen::MatrixXd& inputs,
                                                    const Eigen::VectorXd& values) const;

  /// Other points to search from, once a search has ended at `point`. The likelihood is often
  /// nearly flat in a rational quadratic's shape, with a second optimum that no grid would show.
  [[nodiscard]] std::vector<Eigen::VectorXd> restarts(const Eigen::VectorXd& point) const;

 private:
  void add_coordinate(const Eigen::VectorXd& direction, double least, double most);
  void add_lengths(const ModelSpec& spec, const AttributeSpec& attribute);
  void add_waves();

  Eigen::VectorXd spreads_;  ///< For each input, that of its group.
  double spacing_;           ///< Between neighbouring places, in spreads.
  Kernel origin_;
  Eigen::MatrixXd directions_;  ///< How each coordinate moves Kernel::parameters().
  Eigen::Index lengths_ = 0;    ///< How many coordinates are lengths. They come first.
  Limits limits_;
};

}  // namespace sonde
