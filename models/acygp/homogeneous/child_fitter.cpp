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

/// Inducing points that miss no more than this stand in for the exact likelihood.
constexpr double negligible_miss = 0.04;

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
  std::vector<VectorXd> summits;
  const auto climb_from = [&](const VectorXd& start) {
    FamilyFit reached = summit_from(parents, start, best ? &*best : nullptr);
    summits.push_back(reached.point);
    if (!best || reached.likelihood > best->likelihood) {
      best = std::move(reached);
    }
  };
  if (earlier_.contains(parents)) {
    climb_from(earlier_[parents]);
  } else if (!in_order_.empty()) {
    climb_from(std::ranges::max(in_order_, {}, [&](const FamilyFit* other) {
                 return regression_.likelihood(other->moments, parents);
               })->point);
  }
  for (const Peak& peak : peaks(parents)) {
    VectorXd start = point_of(peak);
    // A sketch says too little about the ratio to tell two optima apart by it.
    const bool sketched = &rows_.sketch() != &rows_.whole();
    const auto near = [&](const VectorXd& summit) {
      const VectorXd offset = (summit - start).cwiseAbs();
      return sketched ? offset[0] < 0.4 : offset[0] < 0.25 && offset[space_.size()] < 1;
    };
    if (std::ranges::none_of(summits, near)) {
      if (sketched) {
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
      estimate.floor = std::max(estimate.floor, regression_.likelihood(moments, parents));
    }
  }
  // What a climb gains on a grid grows with the number of rows. From another family's optimum it
  // gains less the more alike the two residuals are: that gain is of second order in their
  // distance, which is what each family scores below the two together.
  const auto rows = static_cast<double>(rows_.rows().size());
  const double margin = 4 + 0.05 * rows;
  const double slack = std::min(1.0, 50 / rows);
  for (; estimate.fits_seen < in_order_.size(); ++estimate.fits_seen) {
    const FamilyFit& other = *in_order_[estimate.fits_seen];
    const double there = regression_.likelihood(other.moments, parents);
    estimate.floor = std::max(estimate.floor, there);
    if (there + margin > estimate.floor) {
      const double together = regression_.likelihood(other.moments, parents | other.law.parents);
      const double distance = std::abs(together - there) + std::abs(together - other.likelihood);
      const double gain = distance * std::min(0.75, (2 + distance) * 5 / rows);
      estimate.ceiling = std::min(estimate.ceiling, there + slack + gain);
    }
  }
  return std::clamp(estimate.ceiling, estimate.floor + slack / 2, estimate.floor + margin);
}

std::vector<ChildFitter::Peak> ChildFitter::peaks(AttributeSet parents) {
  for (std::size_t start = grid_.size() / ratios_.size(); start < starts_.size(); ++start) {
    const Kernel kernel = space_.kernel(starts_[start]);
    for (const double ratio : ratios_) {
      grid_.push_back(&rows_.sketch().at(kernel, ratio));
    }
  }
  // A border spares the edges a test of their own.
  Eigen::ArrayXXd heights =
      Eigen::ArrayXXd::Constant(std::ssize(starts_) + 2, std::ssize(ratios_) + 2, -infinity);
  std::vector<Peak> found;
  for (std::size_t at = 0; at < grid_.size(); ++at) {
    const Peak point{at / ratios_.size(), at % ratios_.size(),
                     regression_.likelihood(*grid_[at], parents)};
    heights(static_cast<Index>(point.start) + 1, static_cast<Index>(point.ratio) + 1) =
        point.height;
    found.push_back(point);
  }
  const double within_reach = heights.maxCoeff() - 4;
  std::erase_if(found, [&](const Peak& point) {
    const auto around =
        heights.block<3, 3>(static_cast<Index>(point.start), static_cast<Index>(point.ratio));
    return point.height <
           std::max({within_reach, around.row(1).maxCoeff(), around.col(1).maxCoeff()});
  });
  std::ranges::stable_sort(found, std::greater(), &Peak::height);
  found.resize(std::min<std::size_t>(found.size(), 4));
  return found;
}

VectorXd ChildFitter::point_of(const Peak& peak) const {
  return joined(starts_[peak.start], std::log(ratios_[peak.ratio]));
}

FamilyFit ChildFitter::summit_from(AttributeSet parents, VectorXd start, const FamilyFit* known) {
  if (Panel* shortcut = rows_.shortcut(space_.kernel(start.head(space_.size())),
                                       std::exp(start[space_.size()]))) {
    FamilyFit reached = ascend(*shortcut, parents, start, fine_level, known);
    if (reached.moments.missed < negligible_miss) {
      return reached;
    }
    start = reached.point;
  }
  return ascend(rows_.whole().panel(), parents, start, fine_level, known);
}

FamilyFit ChildFitter::ascend(Panel& panel, AttributeSet parents, const VectorXd& start,
                              double level, const FamilyFit* known) {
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
                       .level = level * (1 + rows / 200),
                       .bends = &bends_});
  return best;
}

}  // namespace sonde
