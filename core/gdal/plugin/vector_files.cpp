#include "sonde/core/gdal/plugin/vector_files.h"

#include <cpl_json.h>
#include <cpl_minixml.h>
#include <gdal_priv.h>
#include <ogrsf_frmts.h>

#include <array>
#include <fstream>

#include "sonde/core/gdal/plugin/complaints.h"
#include "sonde/core/gdal/plugin/references.h"

namespace sonde::gdal {
namespace {

std::vector<Point> vertices_of(const OGRSimpleCurve& curve) {
  std::vector<Point> vertices;
  for (const OGRPoint& point : curve) {
    vertices.push_back({point.getX(), point.getY()});
  }
  return vertices;
}

void add_parts(const OGRGeometry* geometry, std::size_t number, std::vector<Feature>& features) {
  if (geometry == nullptr || geometry->IsEmpty() != 0) {
    throw Refusal(fmt::format("feature {} has no geometry, or a malformed one", number));
  }
  Feature feature{.number = number};
  switch (wkbFlatten(geometry->getGeometryType())) {
    case wkbPoint:
      feature.shape.parts = {{{geometry->toPoint()->getX(), geometry->toPoint()->getY()}}};
      break;
    case wkbLineString:
      feature.kind = Layer::Kind::lines;
      feature.shape.parts = {vertices_of(*geometry->toLineString())};
      break;
    case wkbPolygon:
      feature.kind = Layer::Kind::polygons;
      for (const OGRLinearRing* ring : *geometry->toPolygon()) {
        feature.shape.parts.push_back(vertices_of(*ring));
      }
      break;
    default:
      for (const OGRGeometry* part : *geometry->toGeometryCollection()) {
        add_parts(part, number, features);
      }
      return;
  }
  features.push_back(std::move(feature));
}

std::vector<Feature> features_of(OGRLayer& layer) {
  std::vector<Feature> features;
  std::size_t number = 0;
  for (const auto& feature : layer) {
    add_parts(feature->GetGeometryRef(), ++number, features);
  }
  return features;
}

std::size_t geojson_positions(const CPLJSONObject& value) {
  std::size_t count = 0;
  if (value.GetType() == CPLJSONObject::Type::Object) {
    for (const char* key : {"features", "geometry", "geometries", "coordinates"}) {
      count += geojson_positions(value.GetObj(key));
    }
  } else if (value.GetType() == CPLJSONObject::Type::Array) {
    for (const CPLJSONObject& item : value.ToArray()) {
      if (item.GetType() != CPLJSONObject::Type::Array &&
          item.GetType() != CPLJSONObject::Type::Object) {
        return 1;
      }
      count += geojson_positions(item);
    }
  }
  return count;
}

/// GDAL would read 42,25 and 42°15' as 42.
void require_degrees(const CPLXMLNode& point) {
  for (const char* axis : {"lat", "lon"}) {
    const char* text = CPLGetXMLValue(&point, axis, "");
    if (CPLGetValueType(text) == CPL_VALUE_STRING) {
      throw Refusal(fmt::format("a <{}> has {}=\"{:.30}\", which is not in degrees such as 42.25",
                                point.pszValue, axis, text));
    }
  }
}

std::size_t gpx_positions(std::string_view element, const CPLXMLNode* node) {
  std::size_t count = 0;
  for (; node != nullptr; node = node->psNext) {
    if (node->eType == CXT_Element && node->pszValue == element) {
      require_degrees(*node);
      ++count;
    } else if (node->eType == CXT_Element) {
      count += gpx_positions(element, node->psChild);
    }
  }
  return count;
}

struct WrittenLayer {
  OGRLayer* layer = nullptr;
  std::size_t positions = 0;  ///< Counted in the file, since GDAL skips malformed ones in silence.
};

WrittenLayer layer_to_read(const std::filesystem::path& file, GDALDataset& dataset) {
  if (EQUAL(dataset.GetDriverName(), "GeoJSON")) {
    std::string text;  // From the first brace, which leaves out a byte order mark.
    std::ifstream stream(file);
    std::getline(stream.ignore(std::numeric_limits<std::streamsize>::max(), '{').unget(), text,
                 '\0');
    CPLJSONDocument document;
    return {dataset.GetLayer(0),
            document.LoadMemory(text) ? geojson_positions(document.GetRoot()) : 0};
  }
  const CPLXMLTreeCloser document(CPLParseXMLFile(file.c_str()));
  for (const auto& [layer, element] :
       {std::pair{"routes", "rtept"}, {"tracks", "trkpt"}, {"waypoints", "wpt"}}) {
    if (const std::size_t positions = gpx_positions(element, document.get()); positions > 0) {
      return {dataset.GetLayerByName(layer), positions};
    }
  }
  return {};
}

}  // namespace

Features features_in(const std::filesystem::path& file) {
  const Complaints complaints;
  const GDALDatasetUniquePtr dataset(GDALDataset::Open(
      file.c_str(), GDAL_OF_VECTOR, std::array<const char*, 3>{"GeoJSON", "GPX"}.data()));
  complaints.require(dataset != nullptr, "it is not valid GeoJSON or GPX");
  const auto [layer, positions] = layer_to_read(file, *dataset);
  complaints.require(positions > 0, "it holds no points, lines or polygons that can be read");
  const OGRSpatialReference* reference = layer->GetSpatialRef();
  Features read{features_of(*layer), reference == nullptr ? Crs::wgs84() : crs_of(*reference)};
  complaints.require(!complaints.any(), "it cannot be read in full");
  const std::size_t found = read.vertices().size();
  complaints.require(found == positions,
                     fmt::format("only {} of its {} positions can be read; look for one that is "
                                 "incomplete or wrongly nested",
                                 found, positions));
  return read;
}

}  // namespace sonde::gdal
