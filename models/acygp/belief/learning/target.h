#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "sonde/models/acygp/belief/learning/evidence_table.h"
#include "sonde/models/acygp/belief/learning/lazy_list.h"
#include "sonde/models/acygp/belief/learning/priors.h"
#include "sonde/models/acygp/belief/learning/stand_in.h"

namespace sonde {

/// The posterior that particles should follow, with the linear algebra that they share: each matrix
/// is made for a kernel when a particle first needs it. Threads may share a target.
class SamplingTarget {
 public:
  /// What ties a kernel's draws at other sites to the rows.
  struct RowKernel {
    Eigen::MatrixXf loadings;     ///< The rows' columns of the menu's.
    Eigen::VectorXf own_sds;      ///< Of what each row has beyond those.
    Eigen::MatrixXf corrections;  ///< Times a change of f in the rows, the change of the factors.
  };

  /// The directions of u that a stand-in informs: the eigenvectors of rootᵀ diag(shares) root.
  struct Informed {
    Eigen::MatrixXd directions;
    Eigen::ArrayXd strengths;  ///< Their eigenvalues.
    Eigen::MatrixXd fields;    ///< root times the directions.
  };

  SamplingTarget(std::shared_ptr<const LearningModel> its_model,
                 std::shared_ptr<const Priors> its_priors, EvidenceTable its_evidence);

  /// Lower triangular: f = root u in the rows, with u standard normal.
  [[nodiscard]] const Eigen::MatrixXd& root(std::size_t attribute, std::size_t kernel) const;

  /// Makes that root far quicker, from the root of a target that lacks at most the last row. It
  /// rounds differently, so this must come before the target is shared.
  void extend_root(const SamplingTarget& before, std::size_t attribute, std::size_t kernel) const;

  /// One column of the inverse of the rows' correlations.
  [[nodiscard]] const Eigen::VectorXd& precisions(std::size_t attribute, std::size_t kernel,
                                                  Eigen::Index row) const;

  [[nodiscard]] const RowKernel& row_kernel(std::size_t attribute, std::size_t kernel) const;
  [[nodiscard]] const Informed& informed(std::size_t attribute, std::size_t kernel) const;
  [[nodiscard]] const StandIn& stand_in(std::size_t attribute) const {
    return stand_ins_[attribute];
  }

  /// The law of an attribute's values. Its scatter is no less than the attribute's resolution.
  [[nodiscard]] ValueLaw law(std::size_t attribute, const FamilyGuess& family) const;

  /// The log likelihood of latent values given a cell's readings, or 0 if it has none.
  [[nodiscard]] static double log_likelihood(const ValueLaw& law, const PooledReadings& cell,
                                             std::span<const double> latents);

  /// A true value given the latent values and a cell's readings.
  [[nodiscard]] static double draw_value(const ValueLaw& law, const PooledReadings& cell,
                                         std::span<const double> latents, RandomStream& random);

  std::shared_ptr<const LearningModel> model;
  std::shared_ptr<const Priors> priors;
  EvidenceTable evidence;

 private:
  /// By kernel, for the attributes that share a menu.
  struct MenuMatrices {
    explicit MenuMatrices(std::size_t kernels)
        : roots(kernels), precisions(kernels), row_kernels(kernels) {}

    LazyList<Eigen::MatrixXd> roots;
    LazyList<std::unique_ptr<LazyList<Eigen::VectorXd>>> precisions;  ///< And then by row.
    LazyList<RowKernel> row_kernels;
  };

  [[nodiscard]] const MenuMatrices& matrices(std::size_t attribute) const {
    return matrices_[model->menu_number(attribute)];
  }

  std::vector<StandIn> stand_ins_;
  std::vector<MenuMatrices> matrices_;        ///< By menu.
  std::vector<LazyList<Informed>> informed_;  ///< By attribute.
};

}  // namespace sonde
