#include "sonde/core/resample.h"

#include <algorithm>
#include <utility>

namespace sonde {

std::vector<std::uint32_t> resample(std::span<const double> cumulative, std::size_t count,
                                    RandomStream& random) {
  const double spacing = cumulative.back() / static_cast<double>(count);
  const double offset = random.uniform();
  const std::size_t last = cumulative.size() - 1;
  std::vector<std::uint32_t> drawn(count);
  std::size_t at = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double point = (static_cast<double>(i) + offset) * spacing;
    // Gallop, so that one draw from a long list is as quick as many from a short one.
    std::size_t stride = 1;
    while (at + stride < last && cumulative[at + stride] <= point) {
      at += stride;
      stride *= 2;
    }
    const auto range = cumulative.subspan(at, std::min(stride, last - at));
    at += static_cast<std::size_t>(std::ranges::upper_bound(range, point) - range.begin());

    drawn[i] = static_cast<std::uint32_t>(at);
    std::swap(drawn[i], drawn[random.below(i + 1)]);
  }
  return drawn;
}

}  // namespace sonde
