#pragma once

#include <ogr_spatialref.h>

#include "sonde/core/gdal/library.h"

namespace sonde::gdal {

[[nodiscard]] OGRSpatialReference reference_named(const std::string& name);

[[nodiscard]] Crs crs_of(OGRSpatialReference reference);

/// A point that has no place in `to` becomes NaN.
void transform(std::span<Point> points, const OGRSpatialReference& from,
               const OGRSpatialReference& to);

}  // namespace sonde::gdal
