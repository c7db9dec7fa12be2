#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sonde/core/map.h"

namespace sonde {

/// A map, with what results need in order to refer to it.
struct StoredMap {
  bool geographic = false;  ///< Whether x,y are lon,lat.
  std::vector<std::string> site_ids;
  Map map;

  bool operator==(const StoredMap&) const = default;
};

/// The distinct maps of a study.
struct Atlas {
  std::vector<StoredMap> maps;
  std::vector<std::size_t> map_of_case;

  bool operator==(const Atlas&) const = default;
};

class ResultsReader;

/// Damage throws InputError.
[[nodiscard]] Atlas read_atlas(const ResultsReader& results);

}  // namespace sonde
