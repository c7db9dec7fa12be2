#include "sonde/live/waypoints.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <ostream>
#include <utility>
#include <vector>

#include "sonde/core/csv.h"
#include "sonde/core/error.h"
#include "sonde/core/gdal/library.h"
#include "sonde/store/geojson.h"
#include "sonde/store/write_file.h"

namespace sonde {
namespace {

/// By Format. A file that another program has saved begins otherwise.
constexpr std::array<std::string_view, 3> waypoint_openings{
    R"({"type":"FeatureCollection","generator":"sonde plan","features":[)",
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    R"(<gpx version="1.1" creator="sonde plan" xmlns="http://www.topografix.com/GPX/1/1">)",
    R"({"fileType":"Plan","groundStation":"sonde plan","version":1,)"};

struct Waypoint {
  std::string id;
  std::size_t order = 0;  ///< 0 is where the vehicle is.
  Point at;
};

std::string geojson_body(std::span<const Waypoint> stops) {
  std::vector<std::string> features;
  std::vector<Point> line;
  for (const auto& [id, order, at] : stops) {
    features.push_back(geojson_feature(fmt::format(R"("name":{},"order":{})", json_text(id), order),
                                       geojson_point(at)));
    line.push_back(at);
  }
  if (line.size() > 1) {
    features.push_back(geojson_feature(R"("name":"route","order":null)", geojson_line(line)));
  }
  return fmt::format("\n{}\n]}}\n", fmt::join(features, ",\n"));
}

/// XML cannot hold control characters at all.
std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '&' || letter == '<' || letter == '>') {
      escaped += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : "&gt;";
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return escaped;
}

// The schema's decimals have no exponents, and its longitudes stop short of 180.
std::string gpx_point(std::string_view tag, const Waypoint& stop) {
  return fmt::format("<{0} lat=\"{1:.9f}\" lon=\"{2:.9f}\"><name>{3}</name></{0}>\n", tag,
                     stop.at.y, stop.at.x > 180 - 1e-9 ? -180 : stop.at.x, xml_text(stop.id));
}

std::string gpx_body(std::span<const Waypoint> stops) {
  std::string marks;
  std::string route;
  for (const Waypoint& stop : stops) {
    marks += stop.order > 0 ? gpx_point("wpt", stop) : "";
    route += gpx_point("rtept", stop);
  }
  return fmt::format("\n{}<rte><name>route</name>\n{}</rte>\n</gpx>\n", marks, route);
}

// Command 16 is MAV_CMD_NAV_WAYPOINT. Frame 3 and altitude mode 1 both mean "relative to home".
// The speeds are required, but only serve QGroundControl's estimate of the time.
std::string plan_body(std::span<const Waypoint> stops, double altitude_m) {
  std::vector<std::string> items;
  for (const auto& [id, order, at] : stops) {
    if (order > 0) {
      items.push_back(fmt::format(
          R"({{"type":"SimpleItem","command":16,"frame":3,"doJumpId":{0},"autoContinue":true,)"
          R"("params":[0,0,0,null,{1},{2},{3}],"Altitude":{3},"AltitudeMode":1,)"
          R"("AMSLAltAboveTerrain":null}})",
          order, at.y, at.x, altitude_m));
    }
  }
  const Point home = stops.empty() ? Point{} : stops.front().at;
  return fmt::format(R"(
"geoFence":{{"circles":[],"polygons":[],"version":2}},"rallyPoints":{{"points":[],"version":2}},
"mission":{{"version":2,"firmwareType":0,"vehicleType":0,"cruiseSpeed":15,"hoverSpeed":5,
"globalPlanAltitudeMode":1,"plannedHomePosition":[{},{},0],"items":[
{}
]}}}}
)",
                     home.y, home.x, fmt::join(items, ",\n"));
}

std::vector<Waypoint> waypoints_of(const Scenario& scenario, Place from,
                                   std::span<const Place> route) {
  std::vector<Waypoint> stops;
  for (std::size_t order = 0; order <= route.size(); ++order) {
    const std::size_t place = index(order == 0 ? from : route[order - 1]);
    if (place < scenario.coordinates.size() && is_finite(scenario.coordinates[place])) {
      stops.push_back({scenario.places[place], order, scenario.coordinates[place]});
    } else if (order > 0) {
      throw InputError({"--out"}, fmt::format("{} has no position, so it cannot be a waypoint",
                                              in_quotes(scenario.places[place])));
    }
  }
  return stops;
}

void put_on_the_globe(std::span<Waypoint> stops, const Crs& from) {
  std::vector<Point> points;
  for (const Waypoint& stop : stops) {
    points.push_back(stop.at);
  }
  try {
    points = Projection{.own = from, .base = from}.from_plane(std::move(points), Crs::wgs84());
  } catch (const gdal::Refusal& refusal) {
    throw InputError({"--crs"}, refusal.what());
  }
  for (std::size_t at = 0; Waypoint & stop : stops) {
    const Point given = std::exchange(stop.at, points[at++]);
    if (!is_finite(stop.at) || std::abs(stop.at.y) > 90) {
      throw InputError({"--crs"}, fmt::format("{} at {}, {} is nowhere on Earth in this system",
                                              in_quotes(stop.id), given.x, given.y));
    }
  }
}

}  // namespace

WaypointFile::Format WaypointFile::format_of(const std::filesystem::path& file) {
  const std::string extension = folded(file.extension().string());
  if (extension != ".geojson" && extension != ".gpx" && extension != ".plan") {
    throw InputError({file}, "name a .geojson file, a .gpx file, or a .plan for QGroundControl");
  }
  return extension == ".gpx" ? Format::gpx : extension == ".plan" ? Format::plan : Format::geojson;
}

WaypointFile::WaypointFile(std::filesystem::path file, const Scenario& scenario,
                           const WaypointOptions& options)
    : file_(std::move(file)),
      scenario_(scenario),
      format_(format_of(file_)),
      altitude_m_(options.altitude_m.value_or(0)) {
  if (options.crs && scenario.geographic) {
    throw InputError({"--crs"}, "this study's places are already in lon,lat, so leave this out");
  }
  try {
    crs_ = options.crs ? std::optional(gdal::library().crs_named(*options.crs)) : std::nullopt;
  } catch (const gdal::Refusal& refusal) {
    throw InputError({"--crs"}, refusal.what());
  }
  if (format_ != Format::geojson && !on_the_globe()) {
    throw InputError({file_},
                     "this format needs lon,lat, and the study's places are x,y. Name their "
                     "coordinate system, as in --crs EPSG:32610, or write a .geojson file");
  }
  if (format_ == Format::plan && !options.altitude_m) {
    throw InputError({file_},
                     "each waypoint of a plan has an altitude, which a study does not give. Add "
                     "--altitude, in metres above the vehicle's home: 0 for a boat or a rover, "
                     "or a height that clears everything for an aircraft");
  }
  if (format_ != Format::plan && options.altitude_m) {
    throw InputError({"--altitude"}, "only a .plan file has altitudes");
  }
  check_replaceable();
}

void WaypointFile::check_replaceable() const {
  if (std::filesystem::exists(file_) &&
      !is_empty_or_begins(file_, waypoint_openings.at(static_cast<std::size_t>(format_)))) {
    throw InputError({file_},
                     "`sonde plan` did not write this, so it is never replaced. Name another file");
  }
}

void WaypointFile::write(Place from, std::span<const Place> route) const {
  std::vector<Waypoint> stops = waypoints_of(scenario_, from, route);
  if (on_the_globe()) {
    put_on_the_globe(stops, crs_.value_or(Crs::wgs84()));
  }
  check_replaceable();
  write_file(file_, [&](std::ostream& out) {
    out << waypoint_openings.at(static_cast<std::size_t>(format_))
        << (format_ == Format::geojson ? geojson_body(stops)
            : format_ == Format::gpx   ? gpx_body(stops)
                                       : plan_body(stops, altitude_m_));
  });
}

void WaypointFile::write(const Advice& advice) const {
  std::vector<Place> route;
  route.reserve(advice.route.size());
  for (const RouteStop& stop : advice.route) {
    route.push_back(Place{scenario_.places.index(stop.place)});
  }
  write(Place{scenario_.places.index(advice.from.place)}, route);
}

}  // namespace sonde
