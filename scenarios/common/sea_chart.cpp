#include "sonde/scenarios/common/sea_chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/core/geodata/geodata.h"

namespace sonde {
namespace {

void read_files(const Options& options, const std::function<Raster()>& made_up, SeaChart& chart) {
  if (options.has("bathymetry")) {
    Bathymetry bathymetry = read_bathymetry(options, "bathymetry");
    chart.projection = bathymetry.projection;
    chart.elevation = std::move(bathymetry.elevation);
    if (options.has("obstacles")) {
      chart.polygons = read_polygons(options.file("obstacles"), chart.projection);
    }
  } else if (options.has("obstacles")) {
    PolygonMap map = read_polygon_map(options, "obstacles");
    chart.polygons = std::move(map.polygons);
    chart.projection = map.projection;
    constexpr double open_water_m = 100'000;
    Projection& plane = chart.projection;
    plane.least = {plane.least.x - open_water_m, plane.least.y - open_water_m};
    plane.most = {plane.most.x + open_water_m, plane.most.y + open_water_m};
  } else {
    chart.elevation = made_up();
    chart.projection.least = chart.elevation->corner;
    chart.projection.most = chart.elevation->far_corner();
  }
}

Point read_start(const Options& options, const Projection& plane) {
  const std::vector<Options> starts = options.tables("start");
  const auto gives = [&](const char* east, const char* north) {
    return starts.front().has(east) + starts.front().has(north);
  };
  if (starts.size() != 1 || gives("x", "y") + gives("lon", "lat") != 2 || gives("x", "y") == 1) {
    options.fail("start", "give the 'start' as {x = ..., y = ...} or {lon = ..., lat = ...}");
  }
  const bool degrees = starts.front().has("lon");
  if (degrees && !plane.on_a_globe()) {
    options.fail("start", "this map has no place on the globe; give the 'start' as x and y");
  }
  const Crs crs = degrees ? Crs::wgs84() : plane.own;
  const Point given{starts.front().number(degrees ? "lon" : "x"),
                    starts.front().number(degrees ? "lat" : "y")};
  const Point start = plane.to_plane({given}, crs).front();
  if (!is_finite(start) || start.x <= plane.least.x || start.x >= plane.most.x ||
      start.y <= plane.least.y || start.y >= plane.most.y) {
    const std::vector<Point> box = plane.from_plane({plane.least, plane.most}, crs);
    options.fail("start", fmt::format("the 'start', {}, {}, is off the map, which reaches from "
                                      "{:.8g}, {:.8g} to {:.8g}, {:.8g}",
                                      given.x, given.y, box[0].x, box[0].y, box[1].x, box[1].y));
  }
  return start;
}

}  // namespace

std::vector<Option> SeaChart::options() {
  using enum OptionType;
  std::vector<Option> options{
      {.name = "bathymetry",
       .type = file,
       .help = "a grid of the seabed: GeoTIFF, netCDF or ESRI ASCII"},
      {.name = "obstacles", .type = file, .help = "polygons to keep out of, as GeoJSON"},
      {.name = "start",
       .type = tables,
       .help = "where the vehicle starts, as {x, y} or {lon, lat}; on a made-up seabed it may be "
               "left out, and is 0,0",
       .members = {
           {.name = "x", .type = number, .help = "east, in the map's own system"},
           {.name = "y", .type = number, .help = "north, in the map's own system"},
           {.name = "lon", .type = number, .help = "degrees east", .least = -180, .most = 360},
           {.name = "lat", .type = number, .help = "degrees north", .least = -90, .most = 90}}}};
  std::ranges::move(geodata_options(), std::back_inserter(options));
  return options;
}

SeaChart SeaChart::read(const Options& options, const std::function<Raster()>& made_up,
                        bool needs_start) {
  SeaChart chart{.own = options.has("bathymetry") || options.has("obstacles")};
  read_files(options, made_up, chart);
  if (options.has("start")) {
    chart.start = read_start(options, chart.projection);
  } else if (chart.own && needs_start) {
    options.fail("start", "your own map needs a 'start', such as {lon = -70.7, lat = 42.24}");
  }
  return chart;
}

std::optional<std::string> SeaChart::fault_of_start(double depth,
                                                    const Navigation& navigation) const {
  const double needed = depth + navigation.keel_clearance - navigation.errors.tide;
  const Obstacles ground = obstacles(needed);
  if (!ground.hit(start, start, navigation.clearance)) {
    return std::nullopt;
  }
  if (!ground.hit(start, start)) {
    return fmt::format("within the 'clearance' of {} m of an obstacle", navigation.clearance);
  }
  const double water = depth_at(start);
  if (water <= needed) {
    return fmt::format(
        "on ground: the water there is {:.1f} m deep, and the vehicle needs over {} m", water,
        needed);
  }
  return elevation && std::isnan(water) ? "where the bathymetry has no data" : "on an obstacle";
}

Obstacles SeaChart::obstacles(double depth) const {
  return elevation ? Obstacles(*elevation, -depth, polygons)
                   : Obstacles(polygons, projection.least, projection.most);
}

double SeaChart::depth_at(Point point) const {
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  if (!elevation) {
    return unknown;
  }
  const double column = std::floor((point.x - elevation->corner.x) / elevation->step.x);
  const double row = std::floor((point.y - elevation->corner.y) / elevation->step.y);
  const auto columns = static_cast<double>(elevation->columns);
  const bool inside =
      column >= 0 && column < columns && row >= 0 && row < static_cast<double>(elevation->rows());
  return inside ? -elevation->values[static_cast<std::size_t>(row * columns + column)] : unknown;
}

}  // namespace sonde
