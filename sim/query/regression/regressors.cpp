#include "sonde/sim/query/regression/regressors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <tuple>

#include "sonde/core/masked.h"
#include "sonde/sim/query/gaussian/moments.h"

namespace sonde {
namespace {

using Eigen::Index;

/// One of them has mean 0.
float covariance(Reals a, Reals b) { return dot_product(a, b) / static_cast<float>(a.size()); }

bool clearly_related(Reals a, Reals b) {
  constexpr double standard_errors = 4;
  return std::abs(covariance(a, b)) * std::sqrt(a.size()) > standard_errors;
}

}  // namespace

std::vector<Probe> in_fixed_order(std::span<const Reading> seen, std::span<const Probe> planned) {
  std::vector<Probe> probes;
  probes.reserve(seen.size() + planned.size());
  std::ranges::transform(seen, std::back_inserter(probes), &Reading::probe);
  const auto first = probes.insert(probes.end(), planned.begin(), planned.end());
  std::ranges::sort(first, probes.end(), {}, [](const Probe& probe) {
    return std::tuple(probe.site, probe.attribute, probe.noise.sd, probe.noise.flip);
  });
  return probes;
}

Eigen::VectorXd Design::loadings(Reals target) const {
  Eigen::VectorXd covariances(size());
  std::ranges::transform(columns, covariances.data(),
                         [&](Reals column) { return covariance(column, target); });
  return solve_lower(root, covariances);
}

Explained Design::explain(Reals target) const {
  const Eigen::VectorXd weights = loadings(target);
  const auto adjusted = [freedom = static_cast<double>(target.size()) - 1](double share,
                                                                           Index regressors) {
    const auto used = static_cast<double>(regressors);
    return std::clamp((share * freedom - used) / std::max(freedom - used, 1.0), 0.0, 1.0);
  };
  const double fitted = weights.head(seen.size()).squaredNorm();
  const double by_seen = adjusted(fitted, seen.size());
  return {
      .mean = by_seen > 0 ? weights.head(seen.size()).dot(seen) * std::sqrt(by_seen / fitted) : 0,
      .by_seen = by_seen,
      .by_all = std::max(by_seen, adjusted(weights.squaredNorm(), size()))};
}

Regressors::Regressors(const Bank& bank, const Domain& domain, Key key)
    : domain_(domain),
      readings_(bank, domain, key),
      slices_(normal_slices(static_cast<Index>(bank.size()))) {}

const ScoredColumn& Regressors::shown(const Probe& probe, std::span<const Probe> earlier) {
  const auto repeat = static_cast<std::size_t>(std::ranges::count(earlier, probe));
  const std::uint64_t name = scramble(hash(probe) + repeat);
  if (const auto known = scored_.find(name); known != scored_.end()) {
    return known->second;
  }
  const auto kind = domain_.labels(probe.attribute).empty() ? ScoredColumn::Kind::number
                                                            : ScoredColumn::Kind::category;
  return scored_.try_emplace(name, readings_.draw(probe, repeat).shown, kind, slices_, scratch_)
      .first->second;
}

Design Regressors::design(std::span<const Reading> seen, std::span<const Probe> planned,
                          Reals target) {
  const std::vector<Probe> probes = in_fixed_order(seen, planned);
  Design design;
  std::vector<double> values;
  for (std::size_t at = 0; at < probes.size(); ++at) {
    const ScoredColumn& reading = shown(probes[at], std::span(probes).first(at));
    const bool curved =
        !target.empty() && reading.has_curve() && clearly_related(reading[reading.size()], target);
    const Index regressors = reading.size() + (curved ? 1 : 0);
    if (2 * (design.size() + regressors) > slices_.size()) {
      break;
    }
    design.readings.push_back(&reading);
    for (Index regressor = 0; regressor < regressors; ++regressor) {
      design.columns.push_back(reading[regressor]);
      if (at < seen.size()) {
        values.push_back(reading.at(*seen[at].value, regressor));
      }
    }
  }
  design.root = cholesky(covariances(design.columns));
  const Index count = std::ssize(values);
  design.seen = solve_lower(design.root.topLeftCorner(count, count),
                            Eigen::Map<const Eigen::VectorXd>(values.data(), count));
  return design;
}

Eigen::MatrixXd Regressors::covariances(std::span<const Reals> columns) {
  constexpr std::size_t most_kept = std::size_t{1} << 19;
  constexpr double ridge = 1e-4;  // Outweighs rounding, if two readings always agree.
  const auto name = [&](Index at) {
    return scramble(std::bit_cast<std::uintptr_t>(columns[at].data()));
  };
  Eigen::MatrixXd lower = Eigen::MatrixXd::Zero(std::ssize(columns), std::ssize(columns));
  for (Index a = 0; a < lower.rows(); ++a) {
    lower(a, a) = 1 + ridge;
    for (Index b = 0; b < a; ++b) {
      const std::uint64_t pair = name(a) + name(b);
      const float* known = covariances_.find(pair);
      lower(a, b) = known != nullptr ? *known : covariance(columns[a], columns[b]);
      if (known == nullptr && covariances_.size() < most_kept) {
        covariances_[pair] = static_cast<float>(lower(a, b));
      }
    }
  }
  return lower;
}

// The chances of lumps are linear in the seen readings, so on average they are those of the bank.
std::span<const Showing> Regressors::showings(std::span<const Reading> seen, const Probe& probe,
                                              Arena& arena) {
  const ScoredColumn& next = shown(probe, in_fixed_order(seen, {}));
  const Design given = design(seen, {});
  std::vector<Showing> showings;
  if (next.lumps().empty()) {
    static const Eigen::VectorXd quarters = normal_slices(4);
    const Explained score = given.explain(next[0]);
    for (const double quarter : quarters) {
      showings.push_back(
          {1, next.value_scoring(score.mean + std::sqrt(1 - score.by_seen) * quarter)});
    }
  }
  for (const ScoredColumn::Lump& lump : next.lumps()) {
    showings.push_back({lump.share + given.loadings(lump.worlds).dot(given.seen), lump.value});
  }
  std::erase_if(showings, [](const Showing& showing) { return showing.chance <= 0; });
  double total = 0;
  std::ranges::for_each(showings, [&](const Showing& showing) { total += showing.chance; });
  std::ranges::for_each(showings, [&](Showing& showing) { showing.chance /= total; });
  return arena.copy<Showing>(showings);
}

}  // namespace sonde
