#include "sonde/models/acygp/belief/learning/stand_in.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sonde {
namespace {

using Eigen::Index;

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// Of the latent value behind a reading of a number, if there were no scatter.
double variance_behind(const ValueLaw& law, const PooledReadings& cell) {
  const double noise = cell.noise().sd;
  if (law.type() == AttributeType::normal) {
    return noise * noise;
  }
  const bool bounded_above = law.type() == AttributeType::fraction;
  if (cell.value <= noise || (bounded_above && cell.value >= law.whole() - noise)) {
    return unbounded;  // It limits the latent value on one side only.
  }
  const double blur = (law.link(cell.value + noise) - law.link(cell.value - noise)) / 2;
  return blur * blur + (law.type() == AttributeType::count ? 1 / cell.value : 0);
}

/// One step of Fisher scoring from the labels' frequencies, with half the information, since the
/// process and the parents make a site's label surer than that.
void stand_in_for_labels(const EvidenceTable& evidence, std::size_t attribute, StandIn& stand_in) {
  constexpr double fewest_readings = 32;  // With fewer, the prior is as good a guide.
  const Index latents = stand_in.targets.cols();
  Eigen::ArrayXd frequencies = Eigen::ArrayXd::Ones(latents + 1);
  for (Index row = 0; row < evidence.rows(); ++row) {
    if (const PooledReadings& cell = evidence.cell(row, attribute); cell.any()) {
      ++frequencies[static_cast<Index>(cell.value)];
    }
  }
  if (frequencies.sum() < fewest_readings) {
    return;
  }
  frequencies /= frequencies.sum();
  const Eigen::ArrayXd log_odds = (frequencies.tail(latents) / frequencies[0]).log();
  const double information = (frequencies * (1 - frequencies)).tail(latents).mean() / 2;
  for (Index row = 0; row < evidence.rows(); ++row) {
    const PooledReadings& cell = evidence.cell(row, attribute);
    const double least = cell.any() ? std::ranges::min(cell.likelihoods) : 1;
    if (const double trust = (1 - least) / (1 + least); trust > 0.1) {
      const Eigen::ArrayXd shown =
          Eigen::VectorXd::Unit(latents + 1, static_cast<Index>(cell.value));
      stand_in.variances[row] = 1 / (information * trust * trust);
      stand_in.targets.row(row) =
          log_odds + trust * (shown - frequencies).tail(latents) * stand_in.variances[row];
    }
  }
}

}  // namespace

StandIn::StandIn(const LearningModel& model, const EvidenceTable& evidence, std::size_t attribute,
                 double usual_scatter)
    : targets(Eigen::MatrixXd::Zero(evidence.rows(), model.terms(attribute))),
      variances(Eigen::VectorXd::Constant(evidence.rows(), unbounded)) {
  const ValueLaw law(model.attribute(attribute), 0);
  if (law.labelled()) {
    stand_in_for_labels(evidence, attribute, *this);
  }
  for (Index row = 0; !law.labelled() && row < evidence.rows(); ++row) {
    if (const PooledReadings& cell = evidence.cell(row, attribute); cell.any()) {
      targets(row, 0) = law.link(cell.value);
      variances[row] = variance_behind(law, cell);
    }
  }
  any = (variances.array() < unbounded).any();
  if (any) {
    const double usual = usual_scatter * usual_scatter;
    least_variance = variances.minCoeff();
    shares = (usual + least_variance) / (usual + variances.array());
  }
}

}  // namespace sonde
