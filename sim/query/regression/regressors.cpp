#include "sonde/sim/query/regression/regressors.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

#include "sonde/sim/query/gaussian/moments.h"

namespace sonde {
namespace {

using Eigen::Index;

bool clearly_related(const Regressor& a, Reals b) {
  constexpr double standard_errors = 4;
  return std::abs(covariance(a, Regressor(b))) * std::sqrt(b.size()) > standard_errors;
}

/// There may be fewer values than rows.
Eigen::VectorXd innovations_of(const Eigen::MatrixXf& root, const Eigen::VectorXf& values) {
  return root.topLeftCorner(values.size(), values.size())
      .triangularView<Eigen::Lower>()
      .solve(values)
      .cast<double>();
}

}  // namespace

std::vector<Probe> in_fixed_order(std::span<const Reading> seen, std::span<const Probe> planned) {
  std::vector<Probe> probes;
  probes.reserve(seen.size() + planned.size());
  std::ranges::transform(seen, std::back_inserter(probes), &Reading::probe);
  const auto first = probes.insert(probes.end(), planned.begin(), planned.end());
  const auto place = [](const Probe& probe) {
    return std::tuple(index(probe.site) << 32 | index(probe.attribute), probe.noise.sd,
                      probe.noise.flip);
  };
  if (!std::ranges::is_sorted(first, probes.end(), {}, place)) {
    std::ranges::sort(first, probes.end(), {}, place);
  }
  return probes;
}

Eigen::VectorXd Design::loadings(const Regressor& target) const {
  Eigen::VectorXf covariances(size());
  std::ranges::transform(columns, covariances.data(), [&](const Regressor& column) {
    return static_cast<float>(covariance(column, target));
  });
  return innovations_of(root, covariances);
}

Explained Design::explain(Reals target) const {
  const Eigen::VectorXd weights = loadings(Regressor(target));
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
    : bank_(bank),
      domain_(domain),
      readings_(bank, domain, key),
      slices_(normal_slices(static_cast<Index>(bank.size()))) {}

Regressors::Listed Regressors::listed(const Probe& probe, std::span<const Probe> earlier) {
  const bool exact = probe.noise.exact();
  const auto repeat = static_cast<std::size_t>(exact ? 0 : std::ranges::count(earlier, probe));
  const std::uint64_t name = scramble(hash(probe) + repeat);
  if (const Listed* known = listed_.find(name)) {
    return *known;
  }
  const auto kind = domain_.labels(probe.attribute).empty() ? ScoredColumn::Kind::number
                                                            : ScoredColumn::Kind::category;
  const ScoredColumn& column =
      scored_.emplace_back(exact ? column_of(bank_, probe) : readings_.draw(probe, repeat).shown,
                           kind, slices_, scratch_);
  const std::uint32_t first = correlations_.size();
  for (Index at = 0; at < column.size() + (column.has_curve() ? 1 : 0); ++at) {
    correlations_.add(column[at]);
  }
  return listed_[name] = {&column, first};
}

Design Regressors::design(std::span<const Reading> seen, std::span<const Probe> planned,
                          Reals target) {
  const std::vector<Probe> probes = in_fixed_order(seen, planned);
  Design design;
  design.readings.reserve(probes.size());
  design.columns.reserve(probes.size());
  std::vector<std::uint32_t> numbers;
  numbers.reserve(probes.size());
  std::vector<float> values;
  for (std::size_t at = 0; at < probes.size(); ++at) {
    const auto [column, first] = listed(probes[at], std::span(probes).first(at));
    const ScoredColumn& reading = *column;
    const bool curved =
        !target.empty() && reading.has_curve() && clearly_related(reading[reading.size()], target);
    const Index regressors = reading.size() + (curved ? 1 : 0);
    if (2 * (design.size() + regressors) > slices_.size()) {
      break;
    }
    design.readings.push_back(&reading);
    for (Index regressor = 0; regressor < regressors; ++regressor) {
      numbers.push_back(first + static_cast<std::uint32_t>(regressor));
      design.columns.push_back(correlations_[numbers.back()]);
      if (at < seen.size()) {
        values.push_back(static_cast<float>(reading.at(*seen[at].value, regressor)));
      }
    }
  }
  design.root = correlations_.root(numbers);
  design.seen =
      innovations_of(design.root, Eigen::VectorXf::Map(values.data(), std::ssize(values)));
  return design;
}

// The chances of lumps are linear in the seen readings, so on average they are those of the bank.
std::span<const Showing> Regressors::showings(std::span<const Reading> seen, const Probe& probe,
                                              Arena& arena) {
  const ScoredColumn& next = shown(probe, in_fixed_order(seen, {}));
  const Design given = design(seen, {});
  std::vector<Showing> showings;
  if (next.lumps().empty()) {
    static const Eigen::VectorXd quarters = normal_slices(4);
    const Explained score = given.explain(next[0].numbers());
    for (const double quarter : quarters) {
      showings.push_back(
          {1, next.value_scoring(score.mean + std::sqrt(1 - score.by_seen) * quarter)});
    }
  }
  for (const ScoredColumn::Lump& lump : next.lumps()) {
    const Regressor within(lump.worlds, bank_.size(), lump.share, 1);
    showings.push_back({lump.share + given.loadings(within).dot(given.seen), lump.value});
  }
  std::erase_if(showings, [](const Showing& showing) { return showing.chance <= 0; });
  double total = 0;
  std::ranges::for_each(showings, [&](const Showing& showing) { total += showing.chance; });
  std::ranges::for_each(showings, [&](Showing& showing) { showing.chance /= total; });
  return arena.copy<Showing>(showings);
}

}  // namespace sonde
