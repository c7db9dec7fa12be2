#include "sonde/sim/query/revealed.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <vector>

#include "sonde/sim/estimators/bulk.h"
#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/estimators/resolution.h"
#include "sonde/sim/query/answers.h"

namespace sonde {
namespace {

std::vector<Reading> revealed(const Query& query, const Belief& belief,
                              std::span<const Reading> readings) {
  std::vector<Reading> kept;
  std::ranges::copy_if(readings, std::back_inserter(kept), [&](const Reading& reading) {
    return reading.value && query.reveals(reading.probe) &&
           (belief.gaussian() == nullptr ||
            belief.domain()->type(reading.probe.attribute) == ValueType::binary);
  });
  return kept;
}

/// The chance that the true value is the one read.
double chance_of(const Reading& reading, const Bank& bank) {
  const Column column = column_of(bank, reading.probe);
  if (const Reals* values = std::get_if<Reals>(&column)) {
    return static_cast<double>(std::ranges::count(*values, static_cast<float>(*reading.value))) /
           static_cast<double>(bank.size());
  }
  const double one = mean_of(column, Cell(bank.size()));
  return *reading.value != 0 ? one : 1 - one;
}

/// How far the reading is from each world's true value, in units of `sd`, squared.
std::vector<double> misfits(const Reading& reading, const Bank& bank, double sd) {
  std::vector<double> squares;
  for (const float value : bank.reals(reading.probe.attribute, reading.probe.site)) {
    squares.push_back(std::pow((value - *reading.value) / sd, 2));
  }
  return squares;
}

/// Minus the log of the reading's density, over the peak density of an error of `sd`. A wider error
/// stands in if the density would rest on too few worlds, or if all of them are far off.
double density_surprise(const Reading& reading, const Bank& bank, double sd) {
  std::vector<double> squares = misfits(reading, bank, sd);
  const auto enough = squares.begin() + std::lround(std::sqrt(bank.size()) / 2);
  std::ranges::nth_element(squares, enough);
  constexpr double reach = 8;  // Over which misfit a world's weight falls to 2%.
  constexpr double furthest = 50;
  const double nearest = std::ranges::min(squares);
  const double widening = std::max({1.0, (*enough - nearest) / reach, nearest / furthest});
  double sum = 0;
  for (const double square : squares) {
    sum += std::exp(-square / widening / 2);
  }
  return std::log(static_cast<double>(bank.size()) * std::sqrt(widening) / sum);
}

double surprise_of(const Reading& reading, const Bank& bank, const Domain& domain,
                   double resolution) {
  const auto& [attribute, site, noise, aimed] = reading.probe;
  const auto draws = static_cast<double>(bank.size());
  const double right = chance_of(reading, bank);
  if (shows_whole_values(reading.probe, domain)) {
    const double wrong = noise.flip / wrong_values(attribute, domain);
    return -std::log(std::max(std::lerp(wrong, 1 - noise.flip, right), 0.5 / draws));
  }
  if (noise.sd > resolution) {
    return density_surprise(reading, bank, noise.sd);
  }
  // An exact reading is either of a value with a chance of its own, or has a typical error.
  return right * draws > 2 ? -std::log(right)
                           : std::max(density_surprise(reading, bank, resolution) - 0.5, 0.0);
}

}  // namespace

double revealed_surprise(const Query& query, std::shared_ptr<const Belief>& belief,
                         std::span<const Reading> readings, std::span<const double> resolutions,
                         std::size_t draws, Key key) {
  double surprise = 0;
  std::uint64_t count = 0;
  for (const Reading& reading : revealed(query, *belief, readings)) {
    surprise += surprise_of(reading, *belief->draw(draws, key.child(count++)), *belief->domain(),
                            resolutions[index(reading.probe.attribute)]);
    belief = belief->given({&reading, 1});
  }
  return surprise;
}

double revealed_likelihood(const Query& query, const Belief& prior,
                           std::span<const Reading> readings, std::span<const double> resolutions,
                           std::size_t draws, Key key) {
  const std::vector<Reading> kept = revealed(query, prior, readings);
  const auto after = prior.given(kept)->draw(draws, key);
  double likelihood = 0;
  for (const Reading& reading : kept) {
    const auto& [attribute, site, noise, aimed] = reading.probe;
    if (noise.flip > 0) {
      likelihood += std::lerp(std::log(noise.flip / wrong_values(attribute, *prior.domain())),
                              std::log(1 - noise.flip), chance_of(reading, *after));
    } else if (noise.sd > resolutions[index(attribute)]) {
      likelihood -= moments_of(misfits(reading, *after, noise.sd)).mean / 2;
    }
  }
  return likelihood;
}

double resolution_of(Attribute attribute, const Bank& bank, const Domain& domain) {
  constexpr std::size_t most_sites = 64;
  const std::size_t sites = std::min(domain.sites.size(), most_sites);
  double variance = 0;
  for (std::size_t at = 0; at < sites; ++at) {
    const auto site = static_cast<Site>(at * domain.sites.size() / sites);
    variance += std::pow(Bulk(bank.reals(attribute, site)).spread, 2);
  }
  return std::max<double>(finest_spread * std::sqrt(variance / static_cast<double>(sites)),
                          std::numeric_limits<float>::min());
}

bool shows_whole_values(const Probe& probe, const Domain& domain) {
  const AttributeTraits& traits = domain.traits[index(probe.attribute)];
  return traits.type == ValueType::binary || (traits.whole && probe.noise.sd == 0);
}

double wrong_values(Attribute attribute, const Domain& domain) {
  return static_cast<double>(std::max<std::size_t>(domain.labels(attribute).size(), 2) - 1);
}

}  // namespace sonde
