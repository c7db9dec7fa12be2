#include "sonde/models/bandit/factored_belief.h"

#include <cmath>
#include <utility>

namespace sonde {
namespace {

// Eigen's solver for a matrix is several times slower on one column than its solver for a vector.
void solve_triangle(const auto& triangle, Eigen::Ref<Eigen::MatrixXd>& columns) {
  if (columns.cols() == 1) {
    triangle.solveInPlace(columns.col(0));
  } else {
    triangle.solveInPlace(columns);
  }
}

}  // namespace

std::vector<Option> EvenPrior::options() {
  return {{.name = "mean",
           .type = OptionType::number,
           .help = "the prior mean at every site",
           .fallback = 0.0,
           .least = -1e12,
           .most = 1e12},
          {.name = "sd",
           .type = OptionType::number,
           .help = "the prior standard deviation at every site",
           .fallback = 1.0,
           .least = 1e-12,
           .most = 1e12}};
}

EvenPrior::EvenPrior(const Options& options, std::shared_ptr<const Domain> of_scenario)
    : domain(std::move(of_scenario)), mean(options.number("mean")), sd(options.number("sd")) {
  if (domain->traits.size() != 1 || domain->traits.front().type == ValueType::binary ||
      !domain->traits.front().labels.empty()) {
    options.fail("sd", "this model is for a scenario with one attribute, a number; use acygp");
  }
  if (!domain->traits.front().type) {
    auto settled = std::make_shared<Domain>(*domain);
    settled->traits.front().type = ValueType::real;
    domain = std::move(settled);
  }
}

std::span<const double> FactoredBelief::means(Attribute /*attribute*/) const {
  std::call_once(means_made_, [this] { means_ = shifts().array() + prior_.mean; });
  return {means_.data(), static_cast<std::size_t>(means_.size())};
}

void FactoredBelief::covariances(std::span<const Term> sum, Attribute /*attribute*/,
                                 std::span<double> out) const {
  std::ranges::copy(covariance_times(dense_weights(sum, prior_.sites())), out.begin());
}

std::unique_ptr<Bank> FactoredBelief::bank_of(const Eigen::MatrixXd& offsets) const {
  auto bank =
      std::make_unique<StoredBank>(offsets.cols(), std::vector{ValueType::real}, offsets.rows());
  for (std::uint32_t site = 0; site < offsets.rows(); ++site) {
    for (Eigen::Index world = 0; float& value : bank->writable_reals(Attribute{}, Site{site})) {
      value = static_cast<float>(prior_.mean + offsets(site, world++));
    }
  }
  return bank;
}

Eigen::VectorXd dense_weights(std::span<const Term> sum, Eigen::Index sites) {
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(sites);
  for (const Term& term : sum) {
    weights[static_cast<Eigen::Index>(term.site)] += term.weight;
  }
  return weights;
}

// Gill, Golub, Murray and Saunders's method C1. No column waits for the last one's square root.
void add_outer_product(Eigen::Ref<Eigen::MatrixXd> lower, Eigen::VectorXd vector, double sign) {
  double before = 1;
  for (Eigen::Index at = 0; at < lower.cols(); ++at) {
    const double part = vector[at] * (1 / lower(at, at));
    const double after = before + sign * part * part;
    const double scale = std::sqrt(after / before);
    const double gain = scale * sign * part / after;
    double* column = lower.col(at).data();
    column[at] *= scale;
    for (Eigen::Index row = at + 1; row < lower.rows(); ++row) {
      vector[row] -= part * column[row];
      column[row] = scale * column[row] + gain * vector[row];
    }
    before = after;
  }
}

void solve_lower(const Eigen::MatrixXd& lower, Eigen::Ref<Eigen::MatrixXd> columns) {
  solve_triangle(lower.triangularView<Eigen::Lower>(), columns);
}

void solve_upper(const Eigen::MatrixXd& lower, Eigen::Ref<Eigen::MatrixXd> columns) {
  solve_triangle(lower.transpose().triangularView<Eigen::Upper>(), columns);
}

}  // namespace sonde
