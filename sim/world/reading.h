#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sonde/core/random.h"

namespace sonde {

/// Where an attribute has a value: a road, a dive site, a grid cell.
enum class Site : std::uint32_t {};

/// Where a vehicle can be. Not a site: on a road map, junctions are places and roads are sites.
enum class Place : std::uint32_t {};

enum class Attribute : std::uint32_t {};

/// A number of the model itself, such as a length or whether there is an edge.
enum class Parameter : std::uint32_t {};

constexpr std::size_t index(Site site) { return static_cast<std::size_t>(site); }
constexpr std::size_t index(Place place) { return static_cast<std::size_t>(place); }
constexpr std::size_t index(Attribute attribute) { return static_cast<std::size_t>(attribute); }
constexpr std::size_t index(Parameter parameter) { return static_cast<std::size_t>(parameter); }

/// How a bank holds a value. Counts, and the indices of a category's labels, are real.
enum class ValueType { binary, real };

/// A label may be that of a site nearby, if the vehicle was off its track.
struct Straying {
  float chance = 0;
  float own_flip = 0;  ///< The sensor's, wherever it was. Above 0, so that two passes may disagree.

  bool operator==(const Straying&) const = default;
};

/// How a sensor errs. Each reading errs anew.
struct Noise {
  /// For a binary attribute or a category: the chance of a wrong value, under 1. All wrong labels
  /// are equally likely.
  double flip = 0;
  double sd = 0;  ///< For any other: the standard deviation of a normal error.
  /// `flip` counts the errors that this causes too, which is all that a forecast needs. A model of
  /// a field learns about the surroundings by field_flip(), and then doubts the site's own label.
  Straying straying;

  [[nodiscard]] constexpr bool exact() const { return flip == 0 && sd == 0; }
  [[nodiscard]] constexpr double field_flip() const {
    return straying.chance > 0 ? straying.own_flip : flip;
  }
  bool operator==(const Noise&) const = default;
};

/// One term of a weighted sum over a world.
struct Term {
  Attribute attribute{};
  Site site{};
  double weight = 1;
};

/// What would be measured. Planners, models and sensors all speak this.
struct Probe {
  Attribute attribute{};
  Site site{};
  Noise noise;
  /// If a planner aimed the sensor, what it reads in place of the site. Only a belief that
  /// reads_sums() meets one, never an Evaluator. The mission owns it, so copy what must last.
  const std::vector<Term>* sum = nullptr;

  bool operator==(const Probe&) const = default;
};

/// What was measured.
struct Reading {
  Probe probe;
  /// 0 or 1 for a binary attribute, and a label's index for a category. Noise can take a number
  /// outside its attribute's range, and leaves a count no longer whole. Empty: paid for and lost.
  std::optional<double> value;
};

/// Sums of these hashes name sets of probes and of readings.
[[nodiscard]] constexpr std::uint64_t hash(const Probe& probe) {
  const auto noise = std::bit_cast<std::uint64_t>(probe.noise.flip + probe.noise.sd);
  return scramble((index(probe.attribute) << 32 | index(probe.site)) +
                  (noise == 0 ? 0 : scramble(noise)));
}
[[nodiscard]] constexpr std::uint64_t hash(const Probe& probe, double shown) {
  return scramble(hash(probe) ^ std::bit_cast<std::uint64_t>(shown));
}

/// Adds `site` unless it is there.
inline void add_site(std::vector<Site>& sites, Site site) {
  if (std::ranges::find(sites, site) == sites.end()) {
    sites.push_back(site);
  }
}

/// A query's `visited`: each site once.
[[nodiscard]] std::vector<Site> sites_read(std::span<const Reading> readings);

}  // namespace sonde
