#include "sonde/scenarios/harbor/sea_chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/core/geodata/geodata.h"
#include "sonde/scenarios/harbor/ledges.h"

namespace sonde {
namespace {

void read_files(const Options& options, SeaChart& chart) {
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
    chart.elevation = open_seabed();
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

void add_ledges(const Options& options, bool own_map, Point centre, SeaChart& chart) {
  const std::string sides = options.has("ledges") ? options.text("ledges")
                            : own_map             ? "none"
                                                  : "south-west";
  if (sides != "none" && !chart.elevation) {
    options.fail("ledges", "made-up 'ledges' need a 'bathymetry' to stand on, or no map at all");
  }
  const Key key{.low = static_cast<std::uint64_t>(options.integer("ledge_seed"))};
  if (sides == "south-west" || sides == "all-round") {
    raise_ledges(*chart.elevation, centre, Side::south_west, key);
  }
  if (sides == "north-east" || sides == "all-round") {
    raise_ledges(*chart.elevation, centre, Side::north_east, key);
  }
}

}  // namespace

std::vector<Option> SeaChart::options() {
  using enum OptionType;
  std::vector<Option> options{
      {.name = "bathymetry",
       .type = file,
       .help = "a grid of the seabed: GeoTIFF, netCDF or ESRI ASCII"},
      {.name = "obstacles", .type = file, .help = "polygons to keep out of, as GeoJSON"},
      {.name = "ledges",
       .help = "where to add made-up ledges; left out, south-west unless there is a map",
       .choices = {"none", "south-west", "north-east", "all-round"}},
      {.name = "ledge_seed",
       .type = integer,
       .help = "picks the ledges",
       .fallback = 1,
       .least = 0},
      {.name = "start",
       .type = tables,
       .help = "x,y or lon,lat; among made-up ledges it may be left out, and is 0,0",
       .members = {{.name = "x", .type = number, .help = "east, in the map's own system"},
                   {.name = "y", .type = number, .help = "north"},
                   {.name = "lon", .type = number, .help = "degrees", .least = -180, .most = 360},
                   {.name = "lat", .type = number, .help = "degrees", .least = -90, .most = 90}}},
      {.name = "waypoints",
       .type = file,
       .help = "your own mission, as CSV, GeoJSON or GPX, in place of 'start' and 'moves'"}};
  std::ranges::move(geodata_options(), std::back_inserter(options));
  return options;
}

SeaChart SeaChart::read(const Options& options) {
  SeaChart chart;
  read_files(options, chart);
  const bool own_map = options.has("bathymetry") || options.has("obstacles");
  if (options.has("start")) {
    chart.start = read_start(options, chart.projection);
  } else if (own_map && !options.has("waypoints")) {
    options.fail("start", "your own map needs a 'start', such as {lon = -70.7, lat = 42.24}");
  }
  if (options.has("waypoints")) {
    chart.waypoints = read_waypoints(options.file("waypoints"), chart.projection);
  }
  const Point first = chart.waypoints.empty() ? chart.start : chart.waypoints.front();
  add_ledges(options, own_map,
             !own_map               ? Point{}
             : options.has("start") ? chart.start
                                    : first,
             chart);
  chart.start = first;
  return chart;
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
