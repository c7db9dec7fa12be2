#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "sonde/core/geodata/geodata.h"
#include "support/files.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;

std::string collection(std::initializer_list<std::string_view> geometries) {
  std::vector<std::string> features;
  for (const std::string_view geometry : geometries) {
    features.push_back(
        fmt::format(R"({{"type":"Feature","properties":{{}},"geometry":{}}})", geometry));
  }
  return fmt::format(R"({{"type":"FeatureCollection","features":[{}]}})", fmt::join(features, ","));
}

std::string geometry(std::string_view type, std::string_view coordinates) {
  return fmt::format(R"({{"type":"{}","coordinates":{}}})", type, coordinates);
}

std::string gpx(std::string_view content) {
  return fmt::format(R"(<?xml version="1.0"?><gpx version="1.1" creator="a plotter" )"
                     R"(xmlns="http://www.topografix.com/GPX/1/1">{}</gpx>)",
                     content);
}

class Vectors : public ::testing::Test {
 protected:
  std::vector<Point> route(std::string_view name, std::string_view content) const {
    return read_waypoints(folder.write(name, content), utm);
  }

  std::vector<Shape> polygons(std::string_view content) const {
    return read_polygons(folder.write("rocks.geojson", content), utm);
  }

  PolygonMap polygon_map(std::string_view content, Value::Map settings = {}) const {
    std::vector<Option> declared = geodata_options();
    declared.push_back({.name = "map", .type = OptionType::file});
    settings.emplace_back("map", folder.write("rocks.geojson", content).string());
    return read_polygon_map({declared, settings}, "map");
  }

  /// Longitude -69 is this zone's middle, where x is 500 km and y is 0.9996 of the meridian's arc.
  const Crs zone{.definition = "EPSG:32619"};
  const Projection utm{.own = zone, .base = zone, .least = {4e5, -1e4}, .most = {6e5, 2e5}};
  testing::TemporaryFolder folder;
};

TEST_F(Vectors, EveryFormOfARouteGivesTheSameWaypoints) {
  const auto gpx_points = [](std::string_view tag) {
    return fmt::format(R"(<{0} lat="1" lon="-69"/><{0} lat="0" lon="-69"/>)", tag);
  };
  const std::string line = geometry("LineString", "[[-69,1,-5],[-69,0,-5]]");
  const std::string mark = R"(<wpt lat="0.5" lon="-69.2"/>)";
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.csv", "x,y\n500000,110530.16\n500000,0\n"},
      {"b.txt", "Dive 7\nName;Latitude;Longitude\nA;1,0;-69,0\n\nB;0,0;-69,0\n"},
      {"c.geojson", "\xEF\xBB\xBF" + line},
      {"d.json", collection({geometry("Point", "[-69.2,0.5]"), line})},
      {"e.geojson", collection({geometry("Point", "[-69,1]"), geometry("Point", "[-69,0]")})},
      {"f.geojson", geometry("MultiPoint", "[[500000,110530.16],[500000,0]]")},
      {"g.GPX", "\xEF\xBB\xBF" + gpx(gpx_points("wpt"))},
      {"h.gpx", gpx(mark + "<rte>" + gpx_points("rtept") + "</rte>")},
      {"i.gpx", gpx(R"(<trk><trkseg><trkpt lat="1" lon="-69"/></trkseg>)"
                    R"(<trkseg><trkpt lat="0" lon="-69"/></trkseg></trk>)")}};
  for (const auto& [name, content] : files) {
    const std::vector<Point> waypoints = route(name, content);
    ASSERT_EQ(waypoints.size(), 2) << name;
    EXPECT_LT(distance(waypoints[0], {500'000, 110'530.16}), 0.01) << name;
    EXPECT_LT(distance(waypoints[1], {500'000, 0}), 0.01) << name;
  }
}

TEST_F(Vectors, AMapThatLiesNowhereTakesOnlyXY) {
  EXPECT_THAT(read_waypoints(folder.write("a.csv", "x,y\n1,2\n"), {}), ElementsAre(Point{1, 2}));
  EXPECT_REFUSED(read_waypoints(folder.write("a.csv", "lon,lat\n1,2\n"), {}),
                 "a.csv: the map has no coordinate system");
}

TEST_F(Vectors, BadRoutesAreRefused) {
  EXPECT_REFUSED(route("a.csv", "lon,lat\n-69,1\n-67,1\n"),
                 "a.csv:3: waypoint 2 at -67, 1 is off the map, which reaches from lon,lat -69.89");
  const std::string line = geometry("LineString", "[[-69,1],[-69,0]]");
  EXPECT_REFUSED(route("a.geojson", collection({line, line})), "several lines");
  EXPECT_REFUSED(route("a.geojson", collection({})), "holds no");
  EXPECT_REFUSED(route("a.geojson", collection({line}).substr(0, 120)), "not valid GeoJSON");
  EXPECT_REFUSED(route("a.geojson", geometry("LineString", R"([[-69,1],[-69],[-69,0]])")),
                 "a.geojson: ");
  EXPECT_REFUSED(route("a.gpx", gpx(R"(<wpt lat="1" lon="-69"/><wpt lat="0")")), "a.gpx: ");
  EXPECT_REFUSED(route("a.gpx", gpx(R"(<wpt lat="1" lon="-69"/><wpt lat="0"/>)")), "a.gpx: ");
  EXPECT_REFUSED(route("a.gpx", gpx(R"(<rte><rtept lat="1" lon="-69"/><rtept lat="0"/></rte>)")),
                 "a.gpx: ");
  EXPECT_REFUSED(route("a.gpx", gpx(R"(<wpt lat="1" lon="-69"/><wpt lat="0,5" lon="-69"/>)")),
                 "has lat=\"0,5\", which is not in degrees");
  EXPECT_REFUSED(read_waypoints(folder.path() / "none.gpx", utm), "not a local file");
}

TEST_F(Vectors, PolygonsKeepTheirPartsAndHoles) {
  const std::vector<Shape> shapes = polygons(geometry(
      "MultiPolygon",
      "[[[[5e5,0],[5.1e5,0],[5e5,900],[5e5,0]],[[500010,9],[500020,9],[500010,20],[500010,9]]],"
      "[[[4e5,0],[4.1e5,0],[4e5,900],[4e5,0]]]]"));
  ASSERT_EQ(shapes.size(), 2);
  EXPECT_EQ(shapes[0].parts.at(1).at(1), (Point{500'020, 9}));
}

TEST_F(Vectors, AnEdgeAlongAParallelFollowsIt) {
  const auto [shapes, projection] =
      polygon_map(geometry("Polygon", "[[[10,60],[14,60],[14,63],[10,63],[10,60]]]"));
  const Point middle = projection.to_plane({{12, 60}}, Crs::wgs84())[0];
  EXPECT_TRUE(std::ranges::any_of(shapes.at(0).parts.at(0),
                                  [&](Point vertex) { return distance(vertex, middle) < 150; }));
}

TEST_F(Vectors, APolygonMapMayBeInPlainUnits) {
  const std::string small = geometry("Polygon", "[[[0,0],[80,0],[0,60],[0,0]]]");
  EXPECT_REFUSED(polygon_map(small), "over 1500 km");
  EXPECT_EQ(polygon_map(small, {{"horizontal_unit", "km"}}).projection.most, (Point{8e4, 6e4}));
  EXPECT_EQ(polygon_map(geometry("Polygon", "[[[0,0],[800,0],[0,600],[0,0]]]")).projection.most,
            (Point{800, 600}));
}

TEST_F(Vectors, NoObstacleIsDroppedInSilence) {
  const std::string good = "[[[-69,0],[-68.9,0],[-69,0.1],[-69,0]]]";
  const std::string rock = geometry("Polygon", good);
  EXPECT_REFUSED(polygons(collection({rock, geometry("Point", "[-69,0]")})),
                 "feature 2 is not a polygon");
  EXPECT_REFUSED(polygons(collection({rock, "null"})), "feature 2 has no geometry");
  for (const char* bad : {R"([[[-69,0],[-68,"a"],[-69,1],[-69,0]]])", "[[[-69,0],[-68],[-69,1]]]",
                          "[[-69,0],[-68,0],[-69,1]]"}) {
    EXPECT_REFUSED(polygons(geometry("MultiPolygon", fmt::format("[{},{}]", good, bad))),
                   "rocks.geojson: ")
        << bad;
  }
  EXPECT_REFUSED(polygons(geometry("Polygon", "[[[0,-69],[0,-68.9],[0.1,-69],[0,-69]]]")),
                 "every polygon is off the map");
}

TEST_F(Vectors, ASystemNamedByALinkIsNotFetched) {
  const int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(server, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(server, 1), 0);
  ASSERT_EQ(getsockname(server, reinterpret_cast<sockaddr*>(&address), &size), 0);
  // So that a request would come here, and not wait long for its answer.
  setenv("no_proxy", "*", 1);
  setenv("GDAL_HTTP_TIMEOUT", "2", 1);

  EXPECT_REFUSED(
      route("a.geojson", fmt::format(R"({{"type":"Point","coordinates":[-69,1],"crs":{{"type":)"
                                     R"("link","properties":{{"href":"http://127.0.0.1:{}/"}}}}}})",
                                     ntohs(address.sin_port))),
      "none is ever read");
  EXPECT_EQ(accept(server, nullptr, nullptr), -1);
  close(server);
}

}  // namespace
}  // namespace sonde
