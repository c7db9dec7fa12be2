#include <fmt/core.h>

#include <utility>

#include "sonde/models/acygp/belief/kernel_factors.h"
#include "sonde/models/bandit/factored_belief.h"
#include "sonde/models/bandit/models.h"

namespace sonde {
namespace {

/// Keeps the factor L of the precision L L', so a reading and a draw each take O(n^2).
class LinearBelief final : public FactoredBelief {
 public:
  LinearBelief(const EvenPrior& prior, Eigen::MatrixXd lower, Eigen::VectorXd evidence)
      : FactoredBelief(prior), lower_(std::move(lower)), evidence_(std::move(evidence)) {}

  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    auto next = std::make_shared<LinearBelief>(prior(), lower_, evidence_);
    for (const auto& [probe, value] : readings) {
      if (value) {
        next->take(probe, *value);
      }
    }
    return next;
  }

  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    RandomStream random(key);
    Eigen::MatrixXd offsets =
        standard_normals(lower_.rows(), static_cast<Eigen::Index>(worlds), random).cast<double>();
    Eigen::VectorXd centre = evidence_;
    solve_lower(lower_, centre);
    offsets.colwise() += centre;
    solve_upper(lower_, offsets);
    return bank_of(offsets);
  }

  [[nodiscard]] bool reads_sums() const override { return true; }

  [[nodiscard]] const Precision* precision(Attribute /*attribute*/) const override { return this; }

  void times(std::span<const double> vector, std::span<double> out) const override {
    const auto factor = lower_.triangularView<Eigen::Lower>();
    const Eigen::VectorXd half =
        factor.transpose() * Eigen::Map<const Eigen::VectorXd>(vector.data(), lower_.rows());
    Eigen::Map<Eigen::VectorXd>(out.data(), lower_.rows()).noalias() = factor * half;
  }

 private:
  void take(const Probe& probe, double value) {
    const Term site{.site = probe.site};
    Eigen::VectorXd row = dense_weights(
        probe.sum != nullptr ? std::span(*probe.sum) : std::span(&site, 1), lower_.rows());
    const double noise = prior().noise_of(probe);
    evidence_ += (value - prior().mean * row.sum()) / (noise * noise) * row;
    row /= noise;
    add_outer_product(lower_, std::move(row), 1);
  }

  [[nodiscard]] Eigen::VectorXd shifts() const override { return covariance_times(evidence_); }

  [[nodiscard]] Eigen::VectorXd covariance_times(const Eigen::VectorXd& vector) const override {
    Eigen::VectorXd product = vector;
    solve_lower(lower_, product);
    solve_upper(lower_, product);
    return product;
  }

  Eigen::MatrixXd lower_;
  Eigen::VectorXd evidence_;  ///< The precision times shifts().
};

std::shared_ptr<const Belief> make_linear_belief(const Options& options,
                                                 std::shared_ptr<const Domain> domain) {
  constexpr Eigen::Index most_sites = 4096;
  const EvenPrior prior(options, std::move(domain));
  const Eigen::Index sites = prior.sites();
  if (sites > most_sites) {
    options.fail("sd", fmt::format("the linear model takes at most {} sites, and there are {}",
                                   most_sites, sites));
  }
  return std::make_shared<LinearBelief>(prior, Eigen::MatrixXd::Identity(sites, sites) / prior.sd,
                                        Eigen::VectorXd::Zero(sites));
}

}  // namespace

ModelKind linear_model() {
  return {.name = "linear",
          .help = "independent normal values, of which an aimed sensor reads weighted sums",
          .options = EvenPrior::options(),
          .needs_positions = false,
          .make = make_linear_belief};
}

}  // namespace sonde
