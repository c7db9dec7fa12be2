#include "sonde/core/gdal/plugin/references.h"

#include <array>

#include "sonde/core/gdal/plugin/complaints.h"

namespace sonde::gdal {

OGRSpatialReference reference_named(const std::string& name) {
  const Complaints complaints;
  OGRSpatialReference reference;
  complaints.require(
      reference.SetFromUserInput(
          name.c_str(), OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) == OGRERR_NONE,
      "it is not a coordinate system that GDAL knows, such as \"EPSG:32619\"");
  reference.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return reference;
}

Crs crs_of(OGRSpatialReference reference) {
  if (reference.IsLocal() != 0) {
    return {.metres_per_unit = reference.GetLinearUnits()};
  }
  reference.DemoteTo2D(nullptr);
  if (reference.IsGeographic() == 0 && reference.IsProjected() == 0) {
    throw Refusal("the coordinate system is neither projected nor in lon,lat");
  }
  char* wkt = nullptr;
  reference.exportToWkt(&wkt, std::array<const char*, 2>{"FORMAT=WKT2_2019"}.data());
  const std::unique_ptr<char, decltype(&VSIFree)> owned(wkt, &VSIFree);
  return {.definition = text_of(wkt),
          .geographic = reference.IsGeographic() != 0,
          .metres_per_unit = reference.GetLinearUnits()};
}

void transform(std::span<Point> points, const OGRSpatialReference& from,
               const OGRSpatialReference& to) {
  const Complaints complaints;
  const std::unique_ptr<OGRCoordinateTransformation> transformation(
      OGRCreateCoordinateTransformation(&from, &to));
  complaints.require(transformation != nullptr, "the coordinate systems cannot be converted");
  for (Point& point : points) {
    if (transformation->Transform(1, &point.x, &point.y) == 0) {
      point = {not_a_number, not_a_number};
    }
  }
}

}  // namespace sonde::gdal
