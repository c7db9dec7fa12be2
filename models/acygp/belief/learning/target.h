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
  /// A kernel's correlations K between the rows.
  struct RowKernel {
    Eigen::MatrixXd root;         ///< Lower triangular: f = root u, with u standard normal.
    Eigen::MatrixXd precision;    ///< The inverse of K.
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
  std::vector<StandIn> stand_ins_;
  std::vector<LazyList<RowKernel>> row_kernels_;  ///< By menu.
  std::vector<LazyList<Informed>> informed_;      ///< By attribute.
};

}  // namespace sonde
