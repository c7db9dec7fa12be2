#include "sonde/sim/estimators/distinct_points.h"

#include <bit>

#include "sonde/core/hash_map.h"
#include "sonde/core/random.h"

namespace sonde {

DistinctPoints::DistinctPoints(Points all) : dimensions_(all.dimensions), codes_(all.size()) {
  coordinates_.reserve(all.coordinates.size());
  HashMap<std::uint32_t> numbers;  // From 1.
  for (std::size_t i = 0; i < codes_.size(); ++i) {
    std::uint64_t key = 0;
    for (const double coordinate : all[i]) {
      key = scramble(key + std::bit_cast<std::uint64_t>(coordinate + 0.0));  // -0 becomes 0.
    }
    std::uint32_t& number = numbers[key];
    if (number == 0) {
      coordinates_.insert(coordinates_.end(), all[i].begin(), all[i].end());
      counts_.push_back(0);
      number = static_cast<std::uint32_t>(counts_.size());
    }
    codes_[i] = number - 1;
    ++counts_[number - 1];
  }
}

}  // namespace sonde
