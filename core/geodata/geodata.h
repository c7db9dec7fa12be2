#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "sonde/core/geodata/projection.h"
#include "sonde/core/map.h"
#include "sonde/core/options.h"

// Users' maps and routes, delivered on a plane in true metres. Whatever is wrong or ambiguous
// throws InputError. All but CSV in x,y needs GDAL, which is loaded on first use.

namespace sonde {

/// `crs`, `horizontal_unit`, `vertical_unit`, `sign`, `water_level`, `no_data`, `variable`, `band`
/// and `window`. A scenario declares these beside the option that names its map.
[[nodiscard]] std::vector<Option> geodata_options();

struct Bathymetry {
  Raster elevation;  ///< Metres above the water, so the seabed is negative.
  Projection projection;
};

/// Reads the GeoTIFF, netCDF or ESRI ASCII grid that `option` names. No cell is lower than the
/// file's ground anywhere within it, and one that touches a gap has no data.
[[nodiscard]] Bathymetry read_bathymetry(const Options& options, std::string_view option);

/// The same for dry ground, whose heights are from the file's own zero. It needs no `water_level`.
[[nodiscard]] Bathymetry read_land(const Options& options, std::string_view option);

struct PolygonMap {
  std::vector<Shape> polygons;
  Projection projection;  ///< Its box is the one around the polygons.
};

/// Reads the GeoJSON polygons that `option` names as a map of their own.
[[nodiscard]] PolygonMap read_polygon_map(const Options& options, std::string_view option);

/// Reads GeoJSON polygons onto another map's plane.
[[nodiscard]] std::vector<Shape> read_polygons(const std::filesystem::path& file,
                                               const Projection& onto);

/// Reads GeoJSON polygons in their own coordinates, whatever those are. Each is labelled with the
/// number of its feature, which the parts of a multipolygon share.
[[nodiscard]] std::vector<Shape> read_written_polygons(const std::filesystem::path& file);

/// Reads one route, in order, from CSV (x,y or lon,lat), GeoJSON (a line or points) or GPX (a
/// route, a track or waypoints). A waypoint outside the projection's box is refused.
[[nodiscard]] std::vector<Point> read_waypoints(const std::filesystem::path& file,
                                                const Projection& onto);

}  // namespace sonde
