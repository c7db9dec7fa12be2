#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "sonde/core/geodata/projection.h"
#include "sonde/live/advice.h"
#include "sonde/sim/mission/scenario.h"

namespace sonde {

struct WaypointOptions {
  std::optional<std::string> crs;    ///< Of a scenario's x,y, as GDAL reads it: "EPSG:32610".
  std::optional<double> altitude_m;  ///< Above the vehicle's home. A QGroundControl plan needs it.
};

/// Where a route is to be saved: as GeoJSON, GPX or a QGroundControl plan, by the file's extension.
class WaypointFile {
 public:
  /// Throws InputError for whatever can be known before there is a route, such as a file in the way
  /// that is not an earlier export of waypoints. `scenario` must outlive this.
  WaypointFile(std::filesystem::path file, const Scenario& scenario,
               const WaypointOptions& options);

  /// Whether the file gets lon,lat. Only GeoJSON can go without, and then gets x,y as they are.
  [[nodiscard]] bool on_the_globe() const { return scenario_.geographic || crs_; }

  /// `route` follows `from`, which is left out if it has no position. With no route it still
  /// replaces an earlier export, so that nobody flies that. Throws InputError.
  void write(Place from, std::span<const Place> route) const;
  void write(const Advice& advice) const;

 private:
  enum class Format { geojson, gpx, plan };

  [[nodiscard]] static Format format_of(const std::filesystem::path& file);
  void check_replaceable() const;

  std::filesystem::path file_;
  const Scenario& scenario_;
  Format format_;
  std::optional<Crs> crs_;
  double altitude_m_;
};

}  // namespace sonde
