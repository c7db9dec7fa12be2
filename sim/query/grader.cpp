#include "sonde/sim/query/grader.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sonde {

Grader::Grader(const Objective& objective, Estimator estimator, std::vector<double> before)
    : objective_(objective),
      estimator_(estimator),
      before_(std::move(before)),
      total_(std::reduce(before_.begin(), before_.end())) {
  if (objective_.top) {
    std::vector<std::uint32_t> order(before_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](auto code) { return before_[code]; });
    ranks_.resize(order.size());
    for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
      ranks_[order[rank]] = rank;
    }
  }
  if (objective_.kind == Objective::Kind::information) {
    for (const double weight : before_) {
      surprises_.push_back(weight > 0 ? std::log(total_ / weight) : 0);
      entropy_ += weight / total_ * surprises_.back();
    }
    if (estimator_ == Estimator::held_out) {
      chance_entropy_.emplace(before_);
    }
  }
}

double Grader::grade(std::span<const Share> shares, double mass) const {
  switch (objective_.kind) {
    case Objective::Kind::probability:
      return objective_.top ? likeliest(shares, mass) : probability(shares, mass);
    case Objective::Kind::information:
      return information(shares, mass);
    case Objective::Kind::value:
      break;
  }
  double sum = 0;
  for (const Share& share : shares) {
    sum += share.weight * share.code;
  }
  return sum / mass;
}

double Grader::probability(std::span<const Share> shares, double mass) const {
  const double own = estimator_ == Estimator::held_out ? 1 : 0;
  if (mass == own) {
    return total_ == own ? 0 : (before_[shares.front().code] - own) / (total_ - own);
  }
  double sum = 0;
  for (const Share& share : shares) {
    sum += share.weight * (share.weight - own);
  }
  return sum / (mass * (mass - own));
}

// A world counts if the group's other worlds put its answer among the likeliest.
double Grader::likeliest(std::span<const Share> shares, double mass) const {
  const double own = estimator_ == Estimator::held_out ? 1 : 0;
  const std::size_t top = *objective_.top;
  double sum = 0;
  for (const Share& share : shares) {
    const double votes = share.weight - own;
    const std::uint32_t rank = ranks_[share.code];
    // With no votes it also trails the absent answers that were likelier before.
    std::size_t ahead = votes == 0 ? rank : 0;
    for (const Share& other : shares) {
      const bool likelier_before = ranks_[other.code] < rank;
      const bool beats = votes == 0
                             ? !likelier_before
                             : other.weight > votes || (other.weight == votes && likelier_before);
      ahead += other.code != share.code && beats ? 1 : 0;
      if (ahead >= top) {
        break;
      }
    }
    sum += ahead < top ? share.weight : 0;
  }
  return sum / mass;
}

// The divergence from the answers before: their cross-entropy, less the entropy now.
double Grader::information(std::span<const Share> shares, double mass) const {
  if (entropy_ == 0 || mass >= total_ * (1 - 1e-12)) {  // Nothing to learn, or nothing learned.
    return 0;
  }
  double cross_entropy = 0;
  double logs = 0;
  for (const auto& [code, weight] : shares) {
    cross_entropy += weight / mass * surprises_[code];
    logs += weight / mass *
            (chance_entropy_ ? grassberger_log(static_cast<std::size_t>(weight))
                             : std::log(weight / mass));
  }
  if (!chance_entropy_) {
    return cross_entropy + logs;
  }
  const auto count = static_cast<std::size_t>(mass);
  return cross_entropy - entropy_ + (*chance_entropy_)(count) - (grassberger_log(count) - logs);
}

}  // namespace sonde
