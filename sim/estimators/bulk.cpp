#include "sonde/sim/estimators/bulk.h"

#include <vector>

#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/estimators/sorted.h"

namespace sonde {

Bulk::Bulk(std::span<const float> numbers) {
  std::vector<float> sorted(numbers.begin(), numbers.end());
  sort_numbers(sorted);
  const std::size_t tenth = sorted.size() / 10;
  const double width = double{sorted[sorted.size() - 1 - tenth]} - sorted[tenth];
  const SampleMoments moments = moments_of(numbers);
  heavy_tails = width > 0 && moments.spread > 3 * width;
  centre = heavy_tails ? sorted[sorted.size() / 2] : moments.mean;
  spread = heavy_tails ? width : moments.spread;
}

}  // namespace sonde
