#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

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

}  // namespace sonde
