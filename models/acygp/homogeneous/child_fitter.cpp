#include "sonde/models/acygp/homogeneous/child_fitter.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double fine_level = 0.01;

VectorXd joined(const VectorXd& head, double last) {
  VectorXd all(head.size() + 1);
  all << head, last;
  return all;
}

/// Rows with no readings set the scale of lengths only if the others are all at one place.
Eigen::MatrixXd inputs_for_scale(const ModelSpec& spec, const StandardTable& table,
                                 const RowList& rows) {
  const Eigen::MatrixXd inputs = table.inputs(rows, Eigen::all);
  return input_spreads(spec, inputs).isZero(0) ? table.inputs : inputs;
}

}  // namespace

ChildFitter::ChildFitter(const ModelSpec& spec, const StandardTable& table, std::size_t child,
                         const SharedRows& rows, const std::atomic<bool>* interrupt)
    : child_(child),
      rows_(rows),
      interrupt_(interrupt),
      space_(spec, child, inputs_for_scale(spec, table, rows.rows())),
      regression_(spec, table, child),
      limits_{joined(space_.limits().least, std::log(regression_.least_ratio())),
              joined(space_.limits().most, std::log(regression_.most_ratio()))},
      starts_(space_.starts(table.inputs(table.read[child], Eigen::all),
                            table.values(table.read[child], static_cast<Index>(child)))) {
  for (const double ratio : {1e-5, 3e-4, 3e-3, 0.02, 0.1, 0.5, 3.0}) {
    ratios_.push_back(std::clamp(ratio, regression_.least_ratio(), regression_.most_ratio()));
  }
  ratios_.erase(std::unique(ratios_.begin(), ratios_.end()), ratios_.end());
}

void ChildFitter::restart(const StandardLaw& law) {
  for (const auto& [parents, fit] : fits_) {
    earlier_[parents] = fit.point;
  }
  earlier_[law.parents] = joined(space_.point(law.kernel), std::log(law.ratio));
  last_parents_ = law.parents;
  // A family with no unknown cells keeps its fit, though its moments no longer serve others.
  std::erase_if(fits_, [&](const auto& entry) {
    return ((entry.first | set_of(child_)) & rows_.uncertain()) != 0;
  });
  grid_.clear();
  in_order_.clear();
  estimates_.clear();
}

const FamilyFit& ChildFitter::improve(AttributeSet parents) {
  if (has_fitted(parents) || parents != last_parents_) {
    return fit(parents);
  }
  nearest_ = ascend(rows_.whole().panel(), parents, earlier_[parents], fine_level);
  return nearest_;
}

const FamilyFit& ChildFitter::fit(AttributeSet parents) {
  if (has_fitted(parents)) {
    return fits_.at(parents);
  }
  std::optional<FamilyFit> best;
  std::vector<double> lengths_reached;
  const auto climb_from = [&](const VectorXd& start) {
    FamilyFit reached =
        ascend(rows_.whole().panel(), parents, start, fine_level, best ? &*best : nullptr);
    lengths_reached.push_back(reached.point[0]);
    if (!best || reached.likelihood > best->likelihood) {
      best = std::move(reached);
    }
  };
  if (earlier_.contains(parents)) {
    climb_from(earlier_[parents]);
  } else if (!in_order_.empty()) {
    climb_from(std::ranges::max(in_order_, {}, [&](const FamilyFit* other) {
                 return regression_.solve(other->moments, parents).likelihood;
               })->point);
  }
  for (const Peak& peak : peaks(parents)) {
    VectorXd start = point_of(peak);
    if (std::ranges::none_of(lengths_reached,
                             [&](double length) { return std::abs(length - start[0]) < 0.4; })) {
      if (&rows_.sketch() != &rows_.whole()) {
        start = ascend(rows_.sketch().panel(), parents, start, 10 * fine_level).point;
      }
      climb_from(start);
    }
  }
  for (const VectorXd& start : space_.restarts(best->point.head(space_.size()))) {
    climb_from(joined(start, best->point[space_.size()]));
  }
  in_order_.push_back(&(fits_[parents] = *std::move(best)));
  return *in_order_.back();
}

double ChildFitter::ceiling(AttributeSet parents) {
  if (has_fitted(parents)) {
    return fits_.at(parents).likelihood;
  }
  const auto [entry, added] = estimates_.try_emplace(parents, Estimate{-infinity, infinity});
  Estimate& estimate = entry->second;
  if (added) {
    for (const Peak& peak : peaks(parents)) {
      const GramMoments& moments =
          rows_.whole().at(space_.kernel(starts_[peak.start]), ratios_[peak.ratio]);
      estimate.floor = std::max(estimate.floor, regression_.solve(moments, parents).likelihood);
    }
  }
  // What a climb gains on a grid grows with the number of rows. From the optimum of a family that
  // holds this one or lies within it, it gains less the more alike the two score there.
  for (; estimate.fits_seen < in_order_.size(); ++estimate.fits_seen) {
    const FamilyFit& other = *in_order_[estimate.fits_seen];
    const double there = regression_.solve(other.moments, parents).likelihood;
    estimate.floor = std::max(estimate.floor, there);
    if (is_subset(parents, other.law.parents) || is_subset(other.law.parents, parents)) {
      estimate.ceiling =
          std::min(estimate.ceiling, there + 1 + std::abs(other.likelihood - there) * 0.75);
    }
  }
  const double margin = 4 + 0.05 * static_cast<double>(rows_.rows().size());
  return std::clamp(estimate.ceiling, estimate.floor + 0.5, estimate.floor + margin);
}

std::vector<ChildFitter::Peak> ChildFitter::peaks(AttributeSet parents) {
  for (std::size_t start = grid_.size() / ratios_.size(); start < starts_.size(); ++start) {
    const Kernel kernel = space_.kernel(starts_[start]);
    for (const double ratio : ratios_) {
      grid_.push_back(&rows_.sketch().at(kernel, ratio));
    }
  }
  std::vector<Peak> ridge;
  for (std::size_t start = 0; start < starts_.size(); ++start) {
    ridge.push_back({.start = start, .ratio = 0, .height = -infinity});
    for (std::size_t ratio = 0; ratio < ratios_.size(); ++ratio) {
      const double height =
          regression_.solve(*grid_[start * ratios_.size() + ratio], parents).likelihood;
      if (height > ridge.back().height) {
        ridge.back() = {.start = start, .ratio = ratio, .height = height};
      }
    }
  }
  constexpr double within_reach = 4;
  const double highest = std::ranges::max(ridge, {}, &Peak::height).height;
  std::vector<Peak> found;
  for (std::size_t at = 0; at < ridge.size(); ++at) {
    const double height = ridge[at].height;
    if (height >= highest - within_reach && (at == 0 || height > ridge[at - 1].height) &&
        (at + 1 == ridge.size() || height >= ridge[at + 1].height)) {
      found.push_back(ridge[at]);
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Peak::height);
  found.resize(std::min<std::size_t>(found.size(), 3));
  return found;
}

VectorXd ChildFitter::point_of(const Peak& peak) const {
  return joined(starts_[peak.start], std::log(ratios_[peak.ratio]));
}

FamilyFit ChildFitter::ascend(Panel& panel, AttributeSet parents, const VectorXd& start,
                              double level, const FamilyFit* known) const {
  FamilyFit best{.likelihood = -infinity};
  const auto hill = [&](const VectorXd& point, VectorXd& gradient) {
    if (interrupt_ != nullptr && *interrupt_) {
      throw Interrupted();
    }
    const Kernel kernel = space_.kernel(point.head(space_.size()));
    GramMoments moments = panel.moments(kernel, std::exp(point[space_.size()]));
    auto [law, likelihood, tie_slope] = regression_.solve(moments, parents);
    law.kernel = kernel;
    const bool arrived = known != nullptr && likelihood < known->likelihood &&
                         (point - known->point).lpNorm<Eigen::Infinity>() < 0.3;
    gradient.setZero();
    if (!arrived && limits_.least != limits_.most) {
      const Slopes slopes = panel.slopes(law);
      gradient = joined(space_.gradient(slopes.kernel), slopes.ratio * law.ratio + tie_slope);
    }
    if (likelihood >= best.likelihood) {
      best = {point, std::move(moments), std::move(law), likelihood};
    }
    return likelihood;
  };
  const auto rows = static_cast<double>(rows_.rows().size());
  std::ignore = climb(hill, start, limits_,
                      {.tolerance = level * level / 10,
                       .curvature = 1 + std::sqrt(rows) * 3,
                       .level = level * (1 + rows / 200)});
  return best;
}

}  // namespace sonde
