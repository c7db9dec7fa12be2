#include "sonde/store/geojson.h"

#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>

namespace sonde {

std::string json_text(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_number(double number) {
  return std::isfinite(number) ? fmt::to_string(number) : "null";
}

std::string geojson_point(Point point) {
  return fmt::format(R"({{"type":"Point","coordinates":[{},{}]}})", point.x, point.y);
}

std::string geojson_line(std::span<const Point> points) {
  std::string listed;
  std::size_t count = 0;
  for (const Point point : points) {
    if (is_finite(point)) {
      fmt::format_to(std::back_inserter(listed), "{}[{},{}]", count++ == 0 ? "" : ",", point.x,
                     point.y);
    }
  }
  return count < 2 ? "null" : fmt::format(R"({{"type":"LineString","coordinates":[{}]}})", listed);
}

std::string geojson_feature(std::string_view properties, std::string_view geometry) {
  return fmt::format(R"({{"type":"Feature","properties":{{{}}},"geometry":{}}})", properties,
                     geometry);
}

}  // namespace sonde
