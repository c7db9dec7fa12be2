#include "sonde/sim/estimators/likeliest_values.h"

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "sonde/core/random.h"

namespace sonde {
namespace {

constexpr std::size_t value_folds = 8;

/// How often a value was drawn in each fold.
using FoldCounts = std::array<std::uint32_t, value_folds>;

/// Chooses values by `choosing` folds in a row, and gives their share of the draws in the others,
/// over all such rows.
double held_out_share(std::span<const FoldCounts> values, std::size_t top, std::size_t choosing) {
  struct Votes {
    std::uint32_t choosing = 0;
    std::uint32_t testing = 0;
  };
  std::vector<Votes> votes(values.size());
  double hits = 0;
  double tested = 0;
  for (std::size_t first = 0; first < value_folds; ++first) {
    std::ranges::transform(values, votes.begin(), [&](const FoldCounts& counts) {
      Votes of;
      for (std::size_t at = 0; at < value_folds; ++at) {
        (at < choosing ? of.choosing : of.testing) += counts[(first + at) % value_folds];
      }
      return of;
    });
    std::ranges::nth_element(votes, votes.begin() + static_cast<std::ptrdiff_t>(top),
                             std::greater{}, &Votes::choosing);
    for (std::size_t rank = 0; rank < votes.size(); ++rank) {
      // That a value is listed at all must not count, if only the testing draws have it.
      hits += rank < top && votes[rank].choosing > 0 ? votes[rank].testing : 0;
      tested += votes[rank].testing;
    }
  }
  return hits / tested;
}

}  // namespace

// Values chosen by few draws are not quite the likeliest. That loss goes about as one over the root
// of their number, so an eighth of the draws lose twice what a half do.
double chance_of_likeliest_values(std::span<const std::uint32_t> draws, std::size_t range,
                                  std::size_t top) {
  std::vector<FoldCounts> values(range);
  for (std::size_t at = 0; at < draws.size(); ++at) {
    ++values[draws[at]][scramble(at) % value_folds];  // Draws may come in runs or rounds.
  }
  std::erase(values, FoldCounts{});
  if (values.size() <= top) {
    return 1;
  }
  const double by_half = held_out_share(values, top, value_folds / 2);
  const double by_eighth = held_out_share(values, top, 1);
  return std::clamp(2 * by_half - by_eighth, 0.0, 1.0);
}

}  // namespace sonde
