#pragma once

#include <Eigen/Core>
#include <memory>
#include <mutex>
#include <vector>

#include "sonde/core/options.h"
#include "sonde/sim/world/belief.h"
#include "sonde/sim/world/precision.h"

namespace sonde {

/// A normal law of one attribute, with the same mean and standard deviation at every site.
struct EvenPrior {
  [[nodiscard]] static std::vector<Option> options();

  /// Throws InputError unless the scenario has one attribute, which may be real.
  EvenPrior(const Options& options, std::shared_ptr<const Domain> of_scenario);

  [[nodiscard]] Eigen::Index sites() const {
    return static_cast<Eigen::Index>(domain->sites.size());
  }
  [[nodiscard]] double resolution() const { return 1e-4 * sd; }
  [[nodiscard]] double noise_of(const Probe& probe) const {
    return std::max(probe.noise.sd, resolution());
  }

  std::shared_ptr<const Domain> domain;
  double mean;
  double sd;
};

/// What is common to beliefs that start from an EvenPrior and keep one Cholesky factor up to date.
class FactoredBelief : public Belief, public Gaussian, public Precision {
 public:
  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const final { return prior_.domain; }
  [[nodiscard]] bool certain(Attribute /*attribute*/, Site /*site*/) const final { return false; }
  [[nodiscard]] const Gaussian* gaussian() const final { return this; }

  [[nodiscard]] std::span<const double> means(Attribute attribute) const final;
  void covariances(std::span<const Term> sum, Attribute attribute,
                   std::span<double> out) const final;
  [[nodiscard]] double resolution(Attribute /*attribute*/) const final {
    return prior_.resolution();
  }

 protected:
  explicit FactoredBelief(EvenPrior prior) : prior_(std::move(prior)) {}

  /// Of the means from the prior's.
  [[nodiscard]] virtual Eigen::VectorXd shifts() const = 0;
  [[nodiscard]] virtual Eigen::VectorXd covariance_times(const Eigen::VectorXd& vector) const = 0;

  [[nodiscard]] const EvenPrior& prior() const { return prior_; }

  /// The prior mean plus `offsets`, which has a row a site and a column a world.
  [[nodiscard]] std::unique_ptr<Bank> bank_of(const Eigen::MatrixXd& offsets) const;

 private:
  EvenPrior prior_;
  mutable std::once_flag means_made_;
  mutable Eigen::VectorXd means_;
};

/// A weight for each site.
[[nodiscard]] Eigen::VectorXd dense_weights(std::span<const Term> sum, Eigen::Index sites);

/// Makes the lower factor L into that of L L' + sign v v', which must be positive definite.
void add_outer_product(Eigen::Ref<Eigen::MatrixXd> lower, Eigen::VectorXd vector, double sign);

/// These replace `columns` by inv(L) times them, and by inv(L') times them.
void solve_lower(const Eigen::MatrixXd& lower, Eigen::Ref<Eigen::MatrixXd> columns);
void solve_upper(const Eigen::MatrixXd& lower, Eigen::Ref<Eigen::MatrixXd> columns);

}  // namespace sonde
