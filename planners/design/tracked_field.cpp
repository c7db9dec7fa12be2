#include "sonde/planners/design/tracked_field.h"

#include <algorithm>
#include <cmath>

namespace sonde {

void subtract_multiple(std::span<double> from, double times, std::span<const double> vector) {
  for (std::size_t at = 0; at < from.size(); ++at) {
    from[at] -= times * vector[at];
  }
}

TrackedField::TrackedField(const Belief& belief, Attribute attribute)
    : belief_(belief.shared_from_this()),
      attribute_(attribute),
      resolution_(gaussian().resolution(attribute)),
      variances_(belief.domain()->sites.size()) {
  take_variances();
}

bool TrackedField::unbounded(std::size_t site) const { return std::isinf(variances_[site]); }

void TrackedField::take_variances() {
  gaussian().variances(attribute_, variances_);
  unbounded_.clear();
  for (std::size_t site = 0; site < size(); ++site) {
    variances_[site] = std::max(variances_[site], 0.0);
    if (unbounded(site)) {
      unbounded_.push_back(site);
    }
  }
}

bool TrackedField::needs_restart(const Probe& probe) const {
  if (probe.sum != nullptr) {
    return true;
  }
  if (probe.attribute == attribute_) {
    return unbounded(index(probe.site));
  }
  return belief_->domain()->type(probe.attribute) == ValueType::real &&
         std::ranges::any_of(covariances({{{probe.attribute, probe.site}}}),
                             [](double covariance) { return covariance != 0; });
}

std::optional<std::vector<Downdate>> TrackedField::advance(const Belief& next,
                                                           std::span<const Reading> readings) {
  bool restart = false;
  std::vector<SiteReading> own;
  for (const auto& [probe, value] : readings) {
    restart = restart || (value && needs_restart(probe));
    if (value && probe.attribute == attribute_ && probe.sum == nullptr) {
      // A model that has a precision needs no floor under its noise, and may have none.
      const bool exact =
          gaussian().precision(attribute_) != nullptr && next.certain(attribute_, probe.site);
      own.push_back(exact ? SiteReading{index(probe.site)} : reading(probe));
      read_.push_back(index(probe.site));
    }
  }
  if (restart) {
    belief_ = next.shared_from_this();
    take_variances();
    return std::nullopt;
  }
  std::vector<Downdate> changes = downdates(own);
  belief_ = next.shared_from_this();
  for (const Downdate& change : changes) {
    std::ranges::transform(variances_, change.factor, variances_.begin(),
                           [](double was, double by) { return std::max(was - by * by, 0.0); });
  }
  return changes;
}

std::vector<double> TrackedField::covariances(std::span<const Term> sum) const {
  std::vector<double> out(size());
  gaussian().covariances(sum, attribute_, out);
  for (const std::size_t site : unbounded_) {
    out[site] = 0;
  }
  return out;
}

std::vector<double> TrackedField::column(std::size_t site) const {
  return covariances({{{attribute_, static_cast<Site>(site)}}});
}

std::vector<double> TrackedField::times(std::span<const double> weights) const {
  std::vector<Term> sum;
  sum.reserve(size());
  for (std::size_t site = 0; site < size(); ++site) {
    if (weights[site] != 0 && !unbounded(site)) {
      sum.push_back({attribute_, static_cast<Site>(site), weights[site]});
    }
  }
  return covariances(sum);
}

std::vector<Downdate> TrackedField::downdates(std::span<const SiteReading> readings) const {
  constexpr double rounding = 1e-12;
  std::vector<Downdate> changes;
  for (const SiteReading& one : readings) {
    std::vector<double> factor = column(one.site);
    const double at_first = factor[one.site];
    for (const Downdate& earlier : changes) {
      subtract_multiple(factor, earlier.factor[one.site], earlier.factor);
    }
    if (const double left = factor[one.site]; left > rounding * std::abs(at_first)) {
      const double scale = 1 / std::sqrt(left + one.noise);
      for (double& entry : factor) {
        entry *= scale;
      }
      changes.push_back({one, left, std::move(factor)});
    }
  }
  return changes;
}

void ColumnCache::clear(std::size_t sites) {
  constexpr std::size_t most_numbers = 1 << 25;
  kept_.assign(sites, {});
  factors_.clear();
  room_ = most_numbers / sites;
}

void ColumnCache::take(std::span<const Downdate> downdates) {
  for (const Downdate& change : downdates) {
    factors_.push_back(change.factor);
  }
}

std::span<const double> ColumnCache::column(const TrackedField& field, std::size_t site) {
  Kept& kept = kept_[site];
  if (kept.values.empty()) {
    if (room_ == 0) {
      spare_ = field.column(site);
      return spare_;
    }
    --room_;
    kept = {field.column(site), factors_.size()};
  }
  for (; kept.factors < factors_.size(); ++kept.factors) {
    const std::vector<double>& factor = factors_[kept.factors];
    subtract_multiple(kept.values, factor[site], factor);
  }
  return kept.values;
}

}  // namespace sonde
