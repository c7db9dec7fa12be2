#include "sonde/sim/query/revealed.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "sonde/sim/query/answers.h"

namespace sonde {
namespace {

std::vector<Reading> revealed(const Query& query, const Domain& domain,
                              std::span<const Reading> readings) {
  std::vector<Reading> kept;
  std::ranges::copy_if(readings, std::back_inserter(kept), [&](const Reading& reading) {
    return reading.value && query.reveals(reading.probe) &&
           domain.type(reading.probe.attribute) == ValueType::binary;
  });
  return kept;
}

/// The chance that the true value is the one read.
double chance_of(const Reading& reading, const Bank& bank) {
  const double one = mean_of(column_of(bank, reading.probe), Cell(bank.size()));
  return *reading.value != 0 ? one : 1 - one;
}

}  // namespace

double revealed_surprise(const Query& query, std::shared_ptr<const Belief>& belief,
                         std::span<const Reading> readings, std::size_t draws, Key key) {
  double surprise = 0;
  std::uint64_t count = 0;
  for (const Reading& reading : revealed(query, *belief->domain(), readings)) {
    const double flip = reading.probe.noise.flip;
    const double foreseen =
        std::lerp(flip, 1 - flip, chance_of(reading, *belief->draw(draws, key.child(count++))));
    surprise -= std::log(std::max(foreseen, 0.5 / static_cast<double>(draws)));
    belief = belief->given({&reading, 1});
  }
  return surprise;
}

double revealed_likelihood(const Query& query, const Belief& prior,
                           std::span<const Reading> readings, std::size_t draws, Key key) {
  const std::vector<Reading> kept = revealed(query, *prior.domain(), readings);
  const auto after = prior.given(kept)->draw(draws, key);
  double likelihood = 0;
  for (const Reading& reading : kept) {
    if (const double flip = reading.probe.noise.flip; flip > 0) {
      likelihood += std::lerp(std::log(flip), std::log(1 - flip), chance_of(reading, *after));
    }
  }
  return likelihood;
}

}  // namespace sonde
