#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sonde/core/geometry.h"

// Pieces of JSON and GeoJSON as text, for files that are written a line at a time.

namespace sonde {

/// In quotes. Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string json_text(const std::string& text);

/// Null unless it is finite.
[[nodiscard]] std::string json_number(double number);

[[nodiscard]] std::string geojson_point(Point point);

/// A line through those of the points that are finite; null unless there are two.
[[nodiscard]] std::string geojson_line(std::span<const Point> points);

/// `properties` are the members of an object, without its braces.
[[nodiscard]] std::string geojson_feature(std::string_view properties, std::string_view geometry);

}  // namespace sonde
