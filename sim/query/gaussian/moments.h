#pragma once

#include <Eigen/Core>
#include <memory>
#include <span>
#include <vector>

#include "sonde/core/hash_map.h"
#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// The joint normal law of some readings of real attributes: the means of their sites plus
/// root * innovations, which are independent and standard normal.
struct ReadingLaw {
  std::vector<Probe> probes;   ///< The seen ones and then the planned, in a fixed order.
  Eigen::MatrixXd covariance;  ///< Of the true values that they read.
  Eigen::VectorXd noise;       ///< The variance of each one's error.
  Eigen::MatrixXd root;        ///< Lower triangular.
  Eigen::VectorXd seen;        ///< The innovations of the seen ones.

  [[nodiscard]] Eigen::Index size() const { return std::ssize(probes); }
  [[nodiscard]] Eigen::Index planned() const { return size() - seen.size(); }

  /// Turns a row for each reading into a row for each innovation.
  [[nodiscard]] Eigen::MatrixXd whiten(Eigen::MatrixXd rows) const;

  /// Turns covariances with the readings, a row each, into their weights in a regression.
  [[nodiscard]] Eigen::MatrixXd regress(Eigen::MatrixXd rows) const;
};

/// The means and covariances of a belief's Gaussian, which keeps those that routes ask for again.
/// Vectors have an entry for each real attribute at each site.
class Moments {
 public:
  explicit Moments(std::shared_ptr<const Belief> belief);

  [[nodiscard]] bool real(Attribute attribute) const { return starts_[index(attribute)] >= 0; }
  [[nodiscard]] Eigen::Index size() const { return std::ssize(columns_); }
  [[nodiscard]] Eigen::Index entry(Attribute attribute, Site site) const {
    return starts_[index(attribute)] + static_cast<Eigen::Index>(index(site));
  }

  [[nodiscard]] double mean(Attribute attribute, Site site) const {
    return gaussian_.means(attribute)[index(site)];
  }

  /// The variance that is left of a sum if each of its terms is known to its resolution.
  [[nodiscard]] double least_variance(std::span<const Term> sum) const;

  /// The result lasts until the next call.
  [[nodiscard]] const Eigen::VectorXd& covariances(Attribute attribute, Site site);
  [[nodiscard]] Eigen::VectorXd covariances(std::span<const Term> sum);

  /// Leaves out binary attributes, lost readings and repeats of an exact one.
  [[nodiscard]] ReadingLaw law(std::span<const Reading> seen, std::span<const Probe> planned);

  /// As Forecaster::showings(), for a real attribute.
  [[nodiscard]] std::span<const Showing> showings(std::span<const Reading> seen, const Probe& probe,
                                                  Arena& arena);

 private:
  [[nodiscard]] Eigen::VectorXd work_out(std::span<const Term> sum) const;

  /// Of the true values that the probes read. One takes whole columns, and the other only pairs.
  [[nodiscard]] Eigen::MatrixXd from_columns(std::span<const Probe> probes);
  [[nodiscard]] Eigen::MatrixXd from_pairs(std::span<const Probe> probes);
  [[nodiscard]] std::uint64_t pair_key(const Probe& a, const Probe& b) const;
  void work_out_pairs(const Probe& probe, std::span<const Probe> others);

  std::shared_ptr<const Belief> belief_;
  const Gaussian& gaussian_;
  std::vector<Eigen::Index> starts_;      ///< By attribute: its first entry, or -1 if it is binary.
  std::vector<Eigen::VectorXd> columns_;  ///< By entry; empty until asked for.
  Eigen::Index kept_ = 0;                 ///< Numbers in those.

  /// Whether columns are too long to work out for each reading, and attributes are independent.
  bool by_pairs_;
  HashMap<double> pairs_;
};

/// The lower triangular root of a positive definite matrix.
[[nodiscard]] Eigen::MatrixXd cholesky(Eigen::MatrixXd matrix);

/// Solves `root` * result = `rows`, for a lower triangular root.
[[nodiscard]] Eigen::MatrixXd solve_lower(const Eigen::MatrixXd& root, Eigen::MatrixXd rows);

/// Rising values that stand for equally likely slices of the standard normal law. They are the
/// slices' means, stretched to have variance 1. `count` is at least 2.
[[nodiscard]] Eigen::VectorXd normal_slices(Eigen::Index count);

}  // namespace sonde
