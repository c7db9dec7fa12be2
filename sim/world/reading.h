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

constexpr std::size_t index(Site site) { return static_cast<std::size_t>(site); }
constexpr std::size_t index(Place place) { return static_cast<std::size_t>(place); }
constexpr std::size_t index(Attribute attribute) { return static_cast<std::size_t>(attribute); }

/// What would be measured. Planners, models and sensors all speak this.
struct Probe {
  Attribute attribute{};
  Site site{};

  bool operator==(const Probe&) const = default;
};

/// What was measured.
struct Reading {
  Probe probe;
  std::optional<double> value;  ///< 0 or 1 for a binary attribute. Empty: paid for and lost.
};

/// Sums of these hashes name sets of probes and of readings.
[[nodiscard]] constexpr std::uint64_t hash(const Probe& probe) {
  return scramble(index(probe.attribute) << 32 | index(probe.site));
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
[[nodiscard]] inline std::vector<Site> sites_read(std::span<const Reading> readings) {
  std::vector<Site> sites;
  for (const Reading& reading : readings) {
    if (reading.value) {
      add_site(sites, reading.probe.site);
    }
  }
  return sites;
}

}  // namespace sonde
