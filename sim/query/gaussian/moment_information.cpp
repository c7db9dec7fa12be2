#include "sonde/sim/query/gaussian/moment_information.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <utility>

#include "sonde/sim/query/gaussian/linear_forecaster.h"

namespace sonde {
namespace {

/// The lower triangle.
Eigen::MatrixXd covariance_of_parts(std::span<const LinearForm> parts, const Belief& belief) {
  std::vector<std::vector<double>> shared(belief.domain()->attributes.size());
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(std::ssize(parts), std::ssize(parts));
  for (Eigen::Index a = 0; a < covariance.cols(); ++a) {
    std::ranges::for_each(shared, &std::vector<double>::clear);
    for (Eigen::Index b = a; b < covariance.cols(); ++b) {
      double sum = 0;
      for (const auto& [attribute, site, weight] : parts[b].terms) {
        std::vector<double>& with = shared[index(attribute)];
        if (with.empty()) {
          with.resize(belief.domain()->sites.size());
          belief.gaussian()->covariances(parts[a].terms, attribute, with);
        }
        sum += weight * with[index(site)];
      }
      covariance(b, a) = sum;
    }
  }
  return covariance;
}

}  // namespace

std::optional<double> information_by_moments(const Query& query, const Belief& before,
                                             const Belief& after,
                                             std::span<const Reading> readings) {
  constexpr std::size_t fewest_readings = 32;
  if (query.objective.kind != Objective::Kind::information || readings.size() < fewest_readings) {
    return std::nullopt;
  }
  const std::vector<LinearForm> parts = query.of->linear_parts(sites_read(readings));
  if (parts.empty() || 4 * parts.size() > readings.size()) {
    return std::nullopt;
  }
  const Eigen::MatrixXd at_first = covariance_of_parts(parts, before);
  const Eigen::LLT<Eigen::MatrixXd> prior(at_first);
  const Eigen::LLT<Eigen::MatrixXd> posterior(covariance_of_parts(parts, after));
  if (prior.info() != Eigen::Success || posterior.info() != Eigen::Success ||
      !(posterior.matrixLLT().diagonal().array().square() > 1e-5 * at_first.diagonal().array())
           .all()) {
    return std::nullopt;
  }
  Eigen::VectorXd shift(parts.size());
  std::ranges::transform(parts, shift.begin(), [&](const LinearForm& part) {
    return mean_of(part, *after.gaussian()) - mean_of(part, *before.gaussian());
  });
  const Eigen::MatrixXd ratio = prior.matrixL().solve(Eigen::MatrixXd(posterior.matrixL()));
  const double squares = ratio.squaredNorm() + prior.matrixL().solve(shift).squaredNorm();
  return (squares - static_cast<double>(parts.size())) / 2 - ratio.diagonal().array().log().sum();
}

}  // namespace sonde
