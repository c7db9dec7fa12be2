#pragma once

#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/core/names.h"

namespace sonde {

/// What a world gives values to: every attribute at every site. Attributes are binary.
struct Domain {
  Names sites{"site"};
  std::vector<Point> positions;  ///< Of each site, on a plane; in metres if given as lon,lat.
  Names attributes{"attribute"};
};

}  // namespace sonde
