#include "sonde/models/acygp/heterogeneous/row_sampler.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sonde/models/acygp/heterogeneous/cubature.h"
#include "sonde/models/acygp/heterogeneous/weight_space.h"
#include "sonde/models/acygp/likelihood/links.h"

namespace sonde {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;

double effective_draws(const ArrayXd& weights) { return 1 / weights.square().sum(); }

RowMoments pooled(const RowMoments& draws, const ArrayXd& weights) {
  const ArrayXXd means = (draws.means.colwise() * weights).colwise().sum();
  const ArrayXXd squares = (draws.means.rowwise() - means.row(0)).square() + draws.variances;
  return {means, (squares.colwise() * weights).colwise().sum()};
}

/// The precision of a bell about the reading's link, to draw latent values towards. It is 0 where
/// the likelihood is flat on one side, and on the low side unless it is exact.
double guiding_precision(const ValueLaw& law, const ReadingLikelihood& likelihood, double reading) {
  const bool peaked = !law.labelled() && reading > 0 &&
                      (law.type() != AttributeType::fraction || reading < law.whole());
  const double share = likelihood.parabolic() ? 1 : peaked ? 0.5 : 0;
  return share == 0 ? 0 : share * std::max(-likelihood.at(law.link(reading)).curvature, 0.0);
}

}  // namespace

RowSampler::RowSampler(const MixedTable& table, const Laws& laws,
                       const std::vector<RowMoments>& cavities)
    : table_(table),
      laws_(laws),
      cavities_(cavities),
      descendants_(laws.size()),
      order_(laws.size()),
      cells_(laws.size()) {
  for (std::size_t attribute = 0; attribute < laws.size(); ++attribute) {
    value_laws_.push_back(table.column(attribute).value_law(laws[attribute].scatter));
    parents_.push_back(parents_in(laws[attribute]));
  }
  const std::vector<AttributeSet> ancestors = ancestors_in(parents_);
  for (std::size_t attribute = 0; attribute < laws.size(); ++attribute) {
    for (const std::size_t ancestor : Members{ancestors[attribute]}) {
      descendants_[ancestor] |= set_of(attribute);
    }
  }
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, {}, [&](std::size_t each) { return size_of(ancestors[each]); });
}

void RowSampler::draw(Index row, AttributeSet among, Index least, Key key) {
  row_ = row;
  power_ = 1;
  const AttributeSet uncertain = table_.uncertain(row);
  drawn_ = 0;
  for (const std::size_t attribute : Members{among}) {
    if (((parents_[attribute] | set_of(attribute)) & uncertain) != 0) {
      drawn_ |= set_of(attribute);
    }
  }

  for (Index count = least;; count *= 4) {
    RandomStream random(key.child(row));
    for (const std::size_t attribute : order_) {
      if (has_member(drawn_, attribute)) {
        draw_latents(attribute, count, random);
      }
      if (has_member(drawn_ & uncertain, attribute)) {
        value_laws_[attribute].labelled() ? draw_labels(attribute, random)
                                          : draw_numbers(attribute, random);
      }
    }
    weights_ = weights(drawn_);
    if (4 * effective_draws(weights_) >= static_cast<double>(least) || count >= 16 * least) {
      break;
    }
  }

  // A row that the model can hardly explain would rest on one draw, and so look certain.
  constexpr double fewest_draws = 12;
  while (effective_draws(weights_) < fewest_draws) {
    power_ *= 0.7;
    weights_ = weights(drawn_);
  }
}

ArrayXXd RowSampler::expected_latents(std::size_t attribute, Index count) const {
  const AttributeLaw& law = laws_[attribute];
  ArrayXXd latents =
      (law.mean.array().transpose() + cavities_[attribute].means.row(row_)).replicate(count, 1);
  for (const auto& [parent, weights] : law.parents) {
    const bool uncertain = has_member(table_.uncertain(row_), parent);
    for (Index draw = 0; draw < count; ++draw) {
      const double value = uncertain ? cells_[parent].values[draw] : table_.value(row_, parent);
      for (Index term = 0; term < weights.cols(); ++term) {
        latents.row(draw) +=
            value_laws_[parent].term(value, term) * weights.col(term).array().transpose();
      }
    }
  }
  return latents;
}

void RowSampler::draw_latents(std::size_t attribute, Index count, RandomStream& random) {
  const ValueLaw& law = value_laws_[attribute];
  const auto variances = cavities_[attribute].variances.row(row_);
  const ArrayXXd expected = expected_latents(attribute, count);
  const ArrayXXd normals = balanced_normals(count, expected.cols(), random);
  Cell& cell = cells_[attribute];
  cell.processes = normals.rowwise() * variances.sqrt();
  cell.latents = expected + cell.processes;
  cell.log_weights.setZero(count);
  if (!has_member(table_.read(row_), attribute)) {
    return;
  }

  const double reading = table_.value(row_, attribute);
  const ReadingLikelihood likelihood(law, reading, table_.column(attribute).noise);
  if (const double guide = guiding_precision(law, likelihood, reading); guide > 0) {
    const double kept = 1 / (1 + guide * variances[0]);
    cell.processes = (1 - kept) * (law.link(reading) - expected) + std::sqrt(kept) * cell.processes;
    cell.latents = expected + cell.processes;
    cell.log_weights = (normals.square() - cell.processes.square() / variances[0]) / 2;
  }
  ArrayXd latents;
  for (Index draw = 0; draw < count; ++draw) {
    latents = cell.latents.row(draw);
    cell.log_weights[draw] += likelihood.at(span_of(latents));
  }
}

void RowSampler::draw_labels(std::size_t attribute, RandomStream& random) {
  const ValueLaw& law = value_laws_[attribute];
  Cell& cell = cells_[attribute];
  const Index count = cell.latents.rows();
  const Index labels = cell.latents.cols() + 1;
  ArrayXd sensed = ArrayXd::Ones(labels);
  if (has_member(table_.read(row_), attribute)) {
    for (Index label = 0; label < labels; ++label) {
      sensed[label] =
          std::exp(law.log_sensed(table_.value(row_, attribute), table_.column(attribute).noise,
                                  static_cast<double>(label)));
    }
  }

  // Some draws go to every label, since a child's reading may call for a rare one.
  const bool informs = informs_others(attribute);
  const double spare = informs ? 0.1 : 0;
  cell.values.resize(count);
  cell.moments.means.setZero(count, labels - 1);
  ArrayXd latents;
  ArrayXd chances(labels);
  ArrayXd offered(labels);
  for (Index draw = 0; draw < count; ++draw) {
    latents = cell.latents.row(draw);
    ValueLaw::chances(span_of(latents), span_of(chances));
    chances *= sensed / (chances * sensed).sum();
    offered = (1 - spare) * chances + spare / static_cast<double>(labels);
    const auto label = static_cast<Index>(pick_one(span_of(offered), random));
    cell.values[draw] = static_cast<double>(label);
    if (!informs) {
      cell.moments.means.row(draw) = chances.tail(labels - 1);
      continue;
    }
    cell.log_weights[draw] += std::log(std::max(chances[label], 1e-300) / offered[label]);
    if (label > 0) {
      cell.moments.means(draw, label - 1) = 1;
    }
  }
  cell.moments.variances = cell.moments.means * (1 - cell.moments.means);
}

void RowSampler::draw_numbers(std::size_t attribute, RandomStream& random) {
  const ValueLaw& law = value_laws_[attribute];
  Cell& cell = cells_[attribute];
  const bool read = has_member(table_.read(row_), attribute);
  if (read) {
    const ReadingLikelihood likelihood(law, table_.value(row_, attribute),
                                       table_.column(attribute).noise);
    cell.values = cell.latents.unaryExpr([&](double f) {
      return likelihood.draw({&f, 1}, random);
    });
  } else {
    cell.values = cell.latents.unaryExpr([&](double f) { return law.draw(f, random); });
  }
  cell.moments = {cell.values, ArrayXd::Zero(cell.values.size())};
  if (!read && !informs_others(attribute)) {
    for (Index draw = 0; draw < cell.values.size(); ++draw) {
      const auto [mean, sd] = law.moments(cell.latents(draw, 0));
      cell.moments.means(draw, 0) = mean;
      cell.moments.variances(draw, 0) = sd * sd;
    }
  }
}

bool RowSampler::informs_others(std::size_t attribute) const {
  return (descendants_[attribute] & drawn_ & table_.read(row_)) != 0;
}

ArrayXd RowSampler::weights(AttributeSet among) const {
  ArrayXd sum = ArrayXd::Zero(cells_[*Members{drawn_}].log_weights.size());
  for (const std::size_t attribute : Members{among}) {
    sum += cells_[attribute].log_weights;
  }
  sum = (power_ * (sum - sum.maxCoeff())).exp();
  return sum / sum.sum();
}

RowMoments RowSampler::values(std::size_t attribute) const {
  return pooled(cells_[attribute].moments, weights_);
}

RowMoments RowSampler::terms(std::size_t attribute) const {
  const ValueLaw& law = value_laws_[attribute];
  if (law.type() != AttributeType::positive && law.type() != AttributeType::count) {
    return values(attribute);
  }
  const ArrayXd terms =
      cells_[attribute].values.unaryExpr([&](double x) { return law.term(x, 0); });
  return pooled({terms, ArrayXd::Zero(terms.size())}, weights_);
}

// The row's likelihood as a function of the cavity's mean has a slope and a curvature, which fix a
// Gaussian site. The message is that site less the one without the descendants. Both come from the
// same draws, so that little of their sampling error is left in the difference.
GaussianSites RowSampler::message(std::size_t attribute) const {
  const Cell& cell = cells_[attribute];
  const Index count = cell.latents.rows();
  const Index width = cell.latents.cols();
  ArrayXXd slopes(width, count);
  ArrayXXd curvatures(width, count);
  ArrayXd latents;
  for (Index draw = 0; draw < count; ++draw) {
    latents = cell.latents.row(draw);
    ReadingLikelihood(value_laws_[attribute], cell.values[draw])
        .at(span_of(latents), span_of(slopes.col(draw)), span_of(curvatures.col(draw)));
  }

  GaussianSites message{ArrayXXd::Zero(1, width), ArrayXXd::Zero(1, width)};
  const ArrayXd without = weights(drawn_ & ~descendants_[attribute]);
  for (Index j = 0; j < width; ++j) {
    const double mean = cavities_[attribute].means(row_, j);
    const double variance = cavities_[attribute].variances(row_, j);
    const ArrayXd stiffnesses = -curvatures.row(j).transpose();
    const double stiffness = (without * stiffnesses).sum();
    const double kept = 1 / (1 + stiffness * variance);
    // Both terms give the slope. This blend of them has no sampling error for a normal value.
    const ArrayXd scores = kept * (slopes.row(j).transpose() + stiffness * cell.processes.col(j));
    const auto add = [&](double sign, const ArrayXd& weights) {
      const double slope = (weights * scores).sum();
      const double bend =
          kept * kept * ((weights * stiffnesses).sum() + stiffness * stiffness * variance) -
          (weights * (scores - slope).square()).sum();
      const double scale = sign / std::max(1 - bend * variance, kept);
      message.precisions(0, j) += scale * bend;
      message.shifts(0, j) += scale * (slope + bend * mean);
    };
    add(1, weights_);
    add(-1, without);
  }
  return message;
}

}  // namespace sonde
