#pragma once

#include <string>
#include <string_view>

#include "sonde/core/map.h"

namespace sonde {

/// The quantity whose unit a scale bar shows.
inline constexpr std::string_view map_coordinates = "x,y";

/// Tells reports the unit of an attribute, or of `map_coordinates`, by an empty layer with a name
/// such as "ice (m)".
inline void state_unit(Map& map, std::string_view quantity, std::string_view unit) {
  map.layers.push_back({.name = std::string(quantity) + " (" + std::string(unit) + ")"});
}

/// Empty if none is stated.
[[nodiscard]] inline std::string stated_unit(const Map& map, std::string_view quantity) {
  const std::string opening = std::string(quantity) + " (";
  for (const Layer& layer : map.layers) {
    if (layer.size() == 0 && layer.name.starts_with(opening) && layer.name.ends_with(')')) {
      return layer.name.substr(opening.size(), layer.name.size() - opening.size() - 1);
    }
  }
  return "";
}

}  // namespace sonde
