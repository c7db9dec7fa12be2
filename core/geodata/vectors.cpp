#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/core/file.h"
#include "sonde/core/geodata/geodata.h"
#include "sonde/core/geodata/reading.h"
#include "sonde/core/geodata/units.h"
#include "sonde/core/positions.h"

namespace sonde {
namespace {

constexpr std::size_t most_vector_megabytes = 50;
constexpr std::size_t most_vertices = 5'000'000;

/// An edge that is straight in lon,lat curves on the plane. A piece this long strays about 1 cm.
constexpr double longest_piece_degrees = 0.005;

gdal::Features read_features(const std::filesystem::path& path) {
  if (std::filesystem::file_size(path) > most_vector_megabytes * 1'000'000) {
    throw gdal::Refusal(fmt::format("the file is over the limit of {} MB", most_vector_megabytes));
  }
  gdal::Features file = gdal::library().read_features(path);
  if (!std::ranges::all_of(file.vertices(), is_finite)) {
    throw gdal::Refusal("it has a coordinate that is not a finite number");
  }
  return file;
}

/// GeoJSON that names no system is in lon,lat by its standard, but is often saved in a map's x,y.
bool holds_plain_xy(const gdal::Features& file) {
  return file.crs.geographic && std::ranges::any_of(file.vertices(), [](Point point) {
           return std::abs(point.x) > 360 || std::abs(point.y) > 90;
         });
}

std::vector<Point> placed(std::vector<Point> points, const Crs& crs, const Projection& onto) {
  try {
    return onto.to_plane(std::move(points), crs);
  } catch (const InputError& error) {
    throw gdal::Refusal(error.what());
  }
}

void shorten_edges(gdal::Features& file) {
  std::size_t vertices = 0;
  for (gdal::Feature& feature : file.features) {
    for (std::vector<Point>& ring : feature.shape.parts) {
      const std::vector<Point> corners = std::exchange(ring, {});
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const Point from = corners[i];
        const Point to = corners[(i + 1) % corners.size()];
        const double pieces = std::ceil(distance(from, to) / longest_piece_degrees);
        for (int piece = 0; piece < std::max(pieces, 1.0); ++piece) {
          const double share = piece / std::max(pieces, 1.0);
          ring.push_back({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)});
          if (++vertices > most_vertices) {
            throw gdal::Refusal(fmt::format(
                "its polygons need over {} million vertices; clip them to the area of the mission",
                most_vertices / 1'000'000));
          }
        }
      }
    }
  }
}

std::vector<Shape> polygons_on(const Projection& onto, gdal::Features file) {
  if (file.crs.geographic) {
    shorten_edges(file);
  }
  const std::vector<Point> vertices = placed(file.vertices(), file.crs, onto);
  auto vertex = vertices.begin();
  std::vector<Shape> polygons;
  for (gdal::Feature& feature : file.features) {
    if (feature.kind != Layer::Kind::polygons) {
      throw gdal::Refusal(fmt::format("feature {} is not a polygon", feature.number));
    }
    for (std::vector<Point>& ring : feature.shape.parts) {
      std::ranges::generate(ring, [&] { return *vertex++; });
      if (ring.empty() || !std::ranges::all_of(ring, is_finite)) {
        throw gdal::Refusal(fmt::format(
            "feature {} has an empty ring, or one too far from the map to be placed on it",
            feature.number));
      }
    }
    polygons.push_back(std::move(feature.shape));
  }
  return polygons;
}

bool meets_the_map(std::span<const Point> points, const Projection& map) {
  const auto [least, most] = geodata::extent_of(points);
  return most.x >= map.least.x && least.x <= map.most.x && most.y >= map.least.y &&
         least.y <= map.most.y;
}

/// Says where the map is, in the system that the user wrote in.
std::string off_the_map(const Projection& map, const Crs& crs) {
  const std::vector<Point> corners = map.from_plane({map.least, map.most}, crs);
  return fmt::format("off the map, which reaches from {} {:.8g}, {:.8g} to {:.8g}, {:.8g}",
                     crs.geographic ? "lon,lat" : "x,y", corners[0].x, corners[0].y, corners[1].x,
                     corners[1].y);
}

/// One line, whose parts are joined in order, or else points. Points beside a line only mark it.
std::vector<Point> route_in(gdal::Features file) {
  const auto is = [](Layer::Kind kind) {
    return [kind](const gdal::Feature& feature) { return feature.kind == kind; };
  };
  std::erase_if(file.features, is(Layer::Kind::polygons));
  if (std::ranges::any_of(file.features, is(Layer::Kind::lines))) {
    std::erase_if(file.features, is(Layer::Kind::points));
    if (file.features.front().number != file.features.back().number) {
      throw gdal::Refusal("it holds several lines, routes or tracks; keep the one to follow");
    }
  }
  return file.vertices();
}

struct WrittenRoute {
  std::vector<Point> points;
  Crs crs;
  std::optional<Table> table;
};

WrittenRoute read_route(const std::filesystem::path& path, const std::string& name,
                        const Crs& own) {
  const std::string extension = folded(path.extension().string());
  if (extension == ".geojson" || extension == ".json" || extension == ".gpx") {
    gdal::Features file = read_features(path);
    Crs crs = holds_plain_xy(file) ? own : file.crs;
    return {route_in(std::move(file)), std::move(crs)};
  }
  Table table(read_file(path, most_vector_megabytes), name, position_columns());
  Positions positions = read_positions(table);
  return {std::move(positions.given), positions.geographic ? Crs::wgs84() : own, std::move(table)};
}

}  // namespace

PolygonMap read_polygon_map(const Options& options, std::string_view option) {
  return geodata::read_local(options.file(option), [&](const std::filesystem::path& path) {
    gdal::Features file = read_features(path);
    const auto stated = file.crs.geographic ? std::nullopt : std::optional(file.crs);
    file.crs =
        geodata::chosen_crs(options, stated).value_or(holds_plain_xy(file) ? Crs{} : file.crs);
    const Projection projection =
        geodata::true_plane(file.crs, geodata::extent_of(file.vertices()));
    return PolygonMap{polygons_on(projection, std::move(file)), projection};
  });
}

std::vector<Shape> read_polygons(const std::filesystem::path& file, const Projection& onto) {
  return geodata::read_local(file, [&](const std::filesystem::path& path) {
    gdal::Features features = read_features(path);
    const Crs crs = features.crs = holds_plain_xy(features) ? onto.own : features.crs;
    std::vector<Shape> polygons = polygons_on(onto, std::move(features));
    if (std::ranges::none_of(
            polygons, [&](const Shape& shape) { return meets_the_map(shape.parts[0], onto); })) {
      throw gdal::Refusal("every polygon is " + off_the_map(onto, crs));
    }
    return polygons;
  });
}

std::vector<Shape> read_written_polygons(const std::filesystem::path& file) {
  return geodata::read_local(file, [&](const std::filesystem::path& path) {
    gdal::Features features = read_features(path);
    features.crs = {};
    for (gdal::Feature& feature : features.features) {
      feature.shape.label = std::to_string(feature.number);
    }
    return polygons_on({}, std::move(features));
  });
}

std::vector<Point> read_waypoints(const std::filesystem::path& file, const Projection& onto) {
  return geodata::read_local(file, [&](const std::filesystem::path& path) {
    const WrittenRoute route = read_route(path, file.string(), onto.own);
    if (route.points.empty()) {
      throw gdal::Refusal("it holds no waypoints");
    }
    std::vector<Point> waypoints = placed(route.points, route.crs, onto);
    for (std::size_t i = 0; i < waypoints.size(); ++i) {
      if (!meets_the_map({&waypoints[i], 1}, onto)) {
        throw InputError(route.table ? route.table->where(i) : Location{.file = file.string()},
                         fmt::format("waypoint {} at {}, {} is {}", i + 1, route.points[i].x,
                                     route.points[i].y, off_the_map(onto, route.crs)));
      }
    }
    return waypoints;
  });
}

}  // namespace sonde
