#include "sonde/sim/query/gaussian/moments.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <iterator>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "sonde/sim/query/query_reach.h"

namespace sonde {
namespace {

bool joins_attributes(const Domain& domain) {
  return std::ranges::any_of(domain.parameters, [&](const ParameterTraits& each) {
    return each.name == "edge" && each.certain != 0.0 &&
           domain.attributes.find(each.arguments.front());
  });
}

}  // namespace

using Eigen::Index;

Eigen::MatrixXd ReadingLaw::whiten(Eigen::MatrixXd rows) const {
  return solve_lower(root, std::move(rows));
}

Eigen::MatrixXd ReadingLaw::regress(Eigen::MatrixXd rows) const {
  rows = whiten(std::move(rows));
  root.transpose().triangularView<Eigen::Upper>().solveInPlace(rows);
  return rows;
}

Moments::Moments(std::shared_ptr<const Belief> belief)
    : belief_(std::move(belief)),
      gaussian_(*belief_->gaussian()),
      by_pairs_(belief_->domain()->sites.size() > large_map_sites &&
                !joins_attributes(*belief_->domain())) {
  const Domain& domain = *belief_->domain();
  for (const AttributeTraits& traits : domain.traits) {
    const bool is_real = traits.type == ValueType::real;
    starts_.push_back(is_real ? size() : -1);
    columns_.resize(columns_.size() + (is_real ? domain.sites.size() : 0));
  }
}

double Moments::least_variance(std::span<const Term> sum) const {
  double variance = 0;
  for (const Term& term : sum) {
    variance += std::pow(term.weight * gaussian_.resolution(term.attribute), 2);
  }
  return variance;
}

const Eigen::VectorXd& Moments::covariances(Attribute attribute, Site site) {
  constexpr Index most_kept = Index{1} << 25;
  Eigen::VectorXd& column = columns_[entry(attribute, site)];
  if (column.size() == 0) {
    if (kept_ >= most_kept) {
      std::ranges::fill(columns_, Eigen::VectorXd());
      kept_ = 0;
    }
    column = work_out({{{attribute, site}}});
    kept_ += size();
  }
  return column;
}

Eigen::VectorXd Moments::covariances(std::span<const Term> sum) {
  constexpr std::size_t short_sum = 64;
  if (sum.size() > short_sum) {
    return work_out(sum);
  }
  Eigen::VectorXd total = Eigen::VectorXd::Zero(size());
  for (const Term& term : sum) {
    total += term.weight * covariances(term.attribute, term.site);
  }
  return total;
}

Eigen::VectorXd Moments::work_out(std::span<const Term> sum) const {
  Eigen::VectorXd all(size());
  for (std::uint32_t attribute = 0; attribute < starts_.size(); ++attribute) {
    if (real(Attribute{attribute})) {
      gaussian_.covariances(sum, Attribute{attribute},
                            {all.data() + starts_[attribute], belief_->domain()->sites.size()});
    }
  }
  return all;
}

Eigen::MatrixXd Moments::from_columns(std::span<const Probe> probes) {
  Eigen::MatrixXd covariance(probes.size(), probes.size());
  for (Index i = 0; i < covariance.cols(); ++i) {
    const Eigen::VectorXd& column = covariances(probes[i].attribute, probes[i].site);
    for (Index j = 0; j < covariance.rows(); ++j) {
      covariance(j, i) = column[entry(probes[j].attribute, probes[j].site)];
    }
  }
  return covariance;
}

Eigen::MatrixXd Moments::from_pairs(std::span<const Probe> probes) {
  constexpr std::size_t most_kept = std::size_t{1} << 20;
  if (pairs_.size() > most_kept) {
    pairs_ = {};
  }
  // Routes often differ in one site, whose pairs then take one call.
  for (const Probe& probe : probes) {
    if (pairs_.find(pair_key(probe, probe)) == nullptr) {
      work_out_pairs(probe, probes);
    }
  }
  Eigen::MatrixXd covariance(probes.size(), probes.size());
  for (Index i = 0; i < covariance.cols(); ++i) {
    work_out_pairs(probes[i], probes.subspan(i));
    for (Index j = i; j < covariance.rows(); ++j) {
      covariance(j, i) = covariance(i, j) =
          probes[i].attribute == probes[j].attribute ? pairs_[pair_key(probes[i], probes[j])] : 0;
    }
  }
  return covariance;
}

std::uint64_t Moments::pair_key(const Probe& a, const Probe& b) const {
  const auto name = [&](const Probe& probe) {
    return scramble(~entry(probe.attribute, probe.site));
  };
  return scramble(name(a) + name(b));
}

void Moments::work_out_pairs(const Probe& probe, std::span<const Probe> others) {
  std::vector<Site> sites;
  for (const Probe& other : others) {
    if (other.attribute == probe.attribute && pairs_.find(pair_key(probe, other)) == nullptr) {
      sites.push_back(other.site);
    }
  }
  if (sites.empty()) {
    return;
  }
  std::vector<double> found(sites.size());
  gaussian_.covariances_at(probe.attribute, probe.site, sites, found);
  for (std::size_t i = 0; i < sites.size(); ++i) {
    pairs_[pair_key(probe, {probe.attribute, sites[i]})] = found[i];
  }
}

ReadingLaw Moments::law(std::span<const Reading> seen, std::span<const Probe> planned) {
  ReadingLaw law;
  std::vector<Probe>& probes = law.probes;
  probes.reserve(seen.size() + planned.size());
  Eigen::VectorXd surprises(seen.size());
  for (const auto& [probe, value] : seen) {
    if (value && real(probe.attribute) &&
        (!probe.noise.exact() || std::ranges::find(probes, probe) == probes.end())) {
      surprises[law.size()] = *value - mean(probe.attribute, probe.site);
      probes.push_back(probe);
    }
  }
  const Index given = law.size();
  std::ranges::copy_if(planned, std::back_inserter(probes),
                       [&](const Probe& probe) { return real(probe.attribute); });
  std::ranges::sort(probes.begin() + given, probes.end(), {}, [](const Probe& probe) {
    return std::tuple(probe.site, probe.attribute, probe.noise.sd);
  });

  law.covariance = by_pairs_ ? from_pairs(probes) : from_columns(probes);
  law.noise.resize(law.size());
  for (Index i = 0; i < law.size(); ++i) {
    const auto& [attribute, site, noise, aimed] = probes[i];
    law.noise[i] = std::pow(std::max(noise.sd, gaussian_.resolution(attribute)), 2);
  }
  law.root = law.covariance;
  law.root.diagonal() += law.noise;
  law.root = cholesky(std::move(law.root));
  law.seen = law.root.topLeftCorner(given, given)
                 .triangularView<Eigen::Lower>()
                 .solve(surprises.head(given));
  return law;
}

std::span<const Showing> Moments::showings(std::span<const Reading> seen, const Probe& probe,
                                           Arena& arena) {
  constexpr Index count = 4;
  static const Eigen::VectorXd slices = normal_slices(count);
  const double before = mean(probe.attribute, probe.site);
  if (belief_->certain(probe.attribute, probe.site)) {
    return arena.filled(1, Showing{.chance = 1, .shown = before});
  }
  const ReadingLaw joint = law(seen, {&probe, 1});
  const Index last = joint.seen.size();
  const double centre = before + joint.root.row(last).head(last).dot(joint.seen);
  const std::span<Showing> showings = arena.take<Showing>(count);
  for (Index i = 0; i < count; ++i) {
    showings[i] = {.chance = 1.0 / count, .shown = centre + joint.root(last, last) * slices[i]};
  }
  return showings;
}

Eigen::MatrixXd cholesky(Eigen::MatrixXd matrix) {
  if (Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(matrix).info() != Eigen::Success) {
    throw std::logic_error("a covariance matrix is not positive definite");
  }
  matrix.triangularView<Eigen::StrictlyUpper>().setZero();
  return matrix;
}

Eigen::MatrixXd solve_lower(const Eigen::MatrixXd& root, Eigen::MatrixXd rows) {
  if (rows.cols() == 1) {
    root.triangularView<Eigen::Lower>().solveInPlace(rows.col(0));
  } else {
    root.triangularView<Eigen::Lower>().solveInPlace(rows);
  }
  return rows;
}

// A slice's mean is in proportion to the fall in density across it.
Eigen::VectorXd normal_slices(Index count) {
  Eigen::VectorXd densities = Eigen::VectorXd::Zero(count + 1);
  for (Index edge = 1; edge < count; ++edge) {
    const double share = static_cast<double>(edge) / static_cast<double>(count);
    densities[edge] = std::exp(-std::pow(boost::math::erf_inv(2 * share - 1), 2));
  }
  return (densities.head(count) - densities.tail(count)).normalized() * std::sqrt(count);
}

}  // namespace sonde
