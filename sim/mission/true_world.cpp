#include "sonde/sim/mission/true_world.h"

#include <algorithm>
#include <utility>

#include "sonde/sim/world/renumbered.h"
#include "sonde/sim/world/sensor.h"

namespace sonde {
namespace {

std::pair<Attribute, Site> position(const Probe& probe) { return {probe.attribute, probe.site}; }

}  // namespace

TrueWorld::TrueWorld(const Domain& domain, const Truth& source, Key world_key, Key noise_key)
    : domain_(domain),
      source_(source),
      bank_(
          with_parameters_of(domain, source.worlds->draw(1, world_key), *source.worlds->domain())),
      noise_key_(noise_key) {}

void TrueWorld::put_in_order(std::vector<Probe>& gaps) { std::ranges::sort(gaps, {}, position); }

Reading TrueWorld::read(const Move& move, std::size_t probe, const Flight& flight) {
  const Probe& asked = move.probes[probe];
  const bool strayed = !flight.sensed.empty() && !flight.sensed[probe].empty();
  const std::optional<double> met = asked.sum != nullptr ? value(*asked.sum)
                                    : strayed            ? value(flight.sensed[probe])
                                                         : value(asked);
  const Noise& noise = flight.noises.empty() ? asked.noise : flight.noises[probe];
  if (!met) {
    return {asked, std::nullopt};
  }
  if (noise.exact()) {
    return {asked, *met == 0 || *met == 1 ? *met : as_written(static_cast<float>(*met))};
  }
  const std::size_t repeat = repeats_[hash(Probe{asked.attribute, asked.site})]++;
  RandomStream random(noise_key(noise_key_, asked, repeat));
  return {asked, with_noise(*met, noise, random, domain_.labels(asked.attribute).size())};
}

std::optional<double> TrueWorld::value(const Probe& probe) const {
  return std::ranges::binary_search(source_.gaps, position(probe), {}, position)
             ? std::nullopt
             : std::optional(bank_->value(probe, 0));
}

std::optional<double> TrueWorld::value(std::span<const Term> sum) const {
  double total = 0;
  for (const Term& term : sum) {
    const std::optional<double> part = value(Probe{term.attribute, term.site});
    if (!part) {
      return std::nullopt;
    }
    total += term.weight * *part;
  }
  return total;
}

}  // namespace sonde
