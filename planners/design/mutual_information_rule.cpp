#include <Eigen/Cholesky>
#include <cmath>

#include "sonde/planners/design/design_rule.h"
#include "sonde/planners/design/rules.h"
#include "sonde/sim/world/precision.h"

namespace sonde {
namespace {

using PrecisionColumns = std::function<std::vector<double>(std::size_t site)>;

PrecisionColumns columns_of_precision(const Belief& prior, const Precision& precision) {
  return [owner = prior.shared_from_this(), &precision](std::size_t site) {
    std::vector<double> unit(owner->domain()->sites.size());
    std::vector<double> column(unit.size());
    unit[site] = 1;
    precision.times(unit, column);
    return column;
  };
}

/// Of the readings, noise included, since a smooth field's own covariance has no inverse.
PrecisionColumns columns_by_inversion(const Belief& prior, Attribute attribute) {
  const TrackedField field(prior, attribute);
  const auto size = static_cast<Eigen::Index>(field.size());
  Eigen::MatrixXd matrix(size, size);
  for (Eigen::Index site = 0; site < size; ++site) {
    std::ranges::copy(field.column(static_cast<std::size_t>(site)), matrix.col(site).begin());
  }
  const Probe probe{.noise = prior.domain()->traits[index(attribute)].noise};
  matrix.diagonal().array() +=
      std::max(field.reading(probe).noise, 1e-10 * matrix.diagonal().maxCoeff());
  const auto inverse = std::make_shared<const Eigen::MatrixXd>(
      matrix.llt().solve(Eigen::MatrixXd::Identity(size, size)));
  return [inverse](std::size_t site) {
    const auto column = inverse->col(static_cast<Eigen::Index>(site));
    return std::vector<double>(column.begin(), column.end());
  };
}

/// The rise in the information between the sites that are read and those that are not: the ratio
/// of a reading's variance given the first to its variance given the second.
class MutualInformationRule final : public CopiedRule<MutualInformationRule> {
 public:
  MutualInformationRule(PrecisionColumns columns, bool has_noise, std::vector<double> diagonal)
      : columns_(std::move(columns)), has_noise_(has_noise), precisions_(std::move(diagonal)) {}

  void prepare(const TrackedField& field) override {
    for (; dropped_ < field.read().size(); ++dropped_) {
      drop(field.read()[dropped_]);
    }
  }

  double score(const TrackedField& field, std::span<const SiteReading> readings) override {
    double ratio = 1;
    for (const auto& [site, noise] : readings) {
      if (precisions_[site] > 0) {
        ratio *=
            (field.variance(site) + noise) / (1 / precisions_[site] + (has_noise_ ? 0 : noise));
      }
    }
    return ratio;
  }

 private:
  /// Marginalises the site out, which is a step of Cholesky's method on the precision.
  void drop(std::size_t site) {
    std::vector<double> factor = columns_(site);
    if (precisions_[site] > 1e-12 * factor[site]) {
      for (const std::vector<double>& earlier : factors_) {
        subtract_multiple(factor, earlier[site], earlier);
      }
      const double scale = 1 / std::sqrt(precisions_[site]);
      for (std::size_t at = 0; at < factor.size(); ++at) {
        factor[at] *= scale;
        precisions_[at] -= factor[at] * factor[at];
      }
      factors_.push_back(std::move(factor));
    }
    precisions_[site] = 0;
  }

  PrecisionColumns columns_;
  bool has_noise_;                  ///< Whether `columns_` allow for the sensor's noise.
  std::vector<double> precisions_;  ///< Of each unread site, given the other unread ones.
  std::vector<std::vector<double>> factors_;
  std::size_t dropped_ = 0;
};

std::unique_ptr<DesignRule> make_mutual_information_rule(const RuleSetting& setting) {
  constexpr std::size_t most_sites_to_invert = 2000;
  const Belief& prior = setting.prior;
  const Precision* precision = prior.gaussian()->precision(setting.attributes[0]);
  setting.need_at_most(precision != nullptr ? most_sites_for_all_columns : most_sites_to_invert);
  std::vector<double> diagonal(prior.domain()->sites.size());
  if (precision != nullptr) {
    precision->diagonal(diagonal);
    return std::make_unique<MutualInformationRule>(columns_of_precision(prior, *precision), false,
                                                   std::move(diagonal));
  }
  PrecisionColumns columns = columns_by_inversion(prior, setting.attributes[0]);
  for (std::size_t site = 0; site < diagonal.size(); ++site) {
    diagonal[site] = columns(site)[site];
  }
  return std::make_unique<MutualInformationRule>(std::move(columns), true, std::move(diagonal));
}

}  // namespace

PlannerKind mutual_information_planner() {
  return rule_planner({.name = "mutual-information",
                       .help = "the move that most raises what read sites tell of unread ones",
                       .make = make_mutual_information_rule});
}

}  // namespace sonde
