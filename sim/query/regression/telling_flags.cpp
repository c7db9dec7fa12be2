#include "sonde/sim/query/regression/telling_flags.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/sim/query/coarsen.h"

namespace sonde {

TellingFlags::TellingFlags(const Query& query, Answers answers, const Domain& domain,
                           Regressors& regressors, Arena& arena)
    : domain_(domain),
      regressors_(regressors),
      worlds_(static_cast<std::size_t>(regressors.slices().size())),
      coded_(query.spread == Spread::few
                 ? answers
                 : coarsen(answers, worlds_, {.kind = Objective::Kind::information}, arena).answers,
             worlds_, arena),
      counts_(coded_.weights(Cell(worlds_))) {}

TellingFlags::Picked TellingFlags::among(std::span<const Reading> seen,
                                         std::span<const Probe> planned) {
  const std::vector<Probe> probes = in_fixed_order(seen, planned);
  std::vector<std::pair<double, std::size_t>> ranked;
  ranked.reserve(probes.size());
  for (std::size_t at = 0; at < probes.size(); ++at) {
    if (domain_.type(probes[at].attribute) == ValueType::binary) {
      ranked.emplace_back(-bearing(probes[at]), at);
    }
  }
  std::ranges::sort(ranked);

  // With fewer than four worlds to an outcome, a further flag hides more than it tells. Noisy ones
  // count for more, since each of their outcomes weighs every world.
  constexpr double a_noisy_one = 1.5;
  double room = std::log2(static_cast<double>(worlds_) / 4);
  Picked picked;
  for (const auto& [rank, at] : ranked) {
    room -= probes[at].noise.exact() ? 1 : a_noisy_one;
    if (room < 0) {
      break;
    }
    if (at < seen.size()) {
      picked.seen.push_back(seen[at]);
    } else {
      picked.planned.push_back(probes[at]);
    }
  }
  return picked;
}

double TellingFlags::bearing(const Probe& flag) {
  if (const double* known = bearings_.find(hash(flag))) {
    return *known;
  }
  std::vector<double> totals(counts_.size());
  if (const ScoredColumn& shown = regressors_.shown(flag, {}); shown.size() > 0) {
    const Regressor scores = shown[0];
    for (std::size_t world = 0; world < worlds_; ++world) {
      totals[coded_.codes()[world]] += scores[world];
    }
  }
  double sum = 0;
  for (std::size_t code = 0; code < totals.size(); ++code) {
    sum += totals[code] * totals[code] / std::max(counts_[code], 1.0);
  }
  return bearings_[hash(flag)] = sum;
}

}  // namespace sonde
