#include <cpl_http.h>
#include <cpl_json.h>
#include <cpl_minixml.h>
#include <fmt/format.h>
#include <gdal_frmts.h>
#include <gdal_priv.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <limits>

#include "sonde/core/gdal/library.h"
#include "sonde/core/gdal/plugin/ascii_grid.h"

namespace sonde::gdal {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Keeps GDAL's messages off the terminal while it lives, and remembers the first failure.
class Complaints {
 public:
  Complaints() { CPLPushErrorHandlerEx(&note, &first_); }
  ~Complaints() { CPLPopErrorHandler(); }
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;

  [[nodiscard]] bool any() const { return !first_.empty(); }

  void require(bool success, std::string_view cause) const {
    if (!success) {
      throw Refusal(any() ? fmt::format("{} (GDAL: {:.300})", cause, first_) : std::string(cause));
    }
  }

 private:
  static void note(CPLErr level, CPLErrorNum /*number*/, const char* message) {
    auto& first = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
    if (level >= CE_Failure && first.empty()) {
      first = message;
      std::ranges::replace(first, '\n', ' ');
    }
  }

  std::string first_;
};

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

// Coordinate systems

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

// Rasters

/// The array behind a netCDF band, whose axes GDAL takes on trust as even and in the order y, x.
std::shared_ptr<GDALMDArray> netcdf_array(const std::string& file, const std::string& variable) {
  const GDALDatasetUniquePtr dataset(GDALDataset::Open(
      file.c_str(), GDAL_OF_MULTIDIM_RASTER, std::array<const char*, 2>{"netCDF"}.data()));
  return dataset ? dataset->GetRootGroup()->ResolveMDArray(variable, "/") : nullptr;
}

void require_even_spacing(const GDALMDArray& axis) {
  const GUInt64 first = 0;
  const auto count = static_cast<std::size_t>(axis.GetTotalElementsCount());
  if (axis.GetDimensionCount() != 1 || count > 10'000'000) {
    throw Refusal("an axis must be a list of at most 10,000,000 coordinates");
  }
  std::vector<double> values(count);
  axis.Read(&first, &count, nullptr, nullptr, GDALExtendedDataType::Create(GDT_Float64),
            values.data());
  for (std::size_t i = 1; i < count; ++i) {
    const double step = (values.back() - values.front()) / static_cast<double>(count - 1);
    if (std::abs(values[i] - values.front() - static_cast<double>(i) * step) > std::abs(step) / 4) {
      throw Refusal(fmt::format("the axis '{:.60}' is not evenly spaced", axis.GetName()));
    }
  }
}

/// Checks a netCDF variable's axes, and returns their unit.
std::string checked_axis_unit(const GDALMDArray& array) {
  const auto& dimensions = array.GetDimensions();
  const GDALDimension& last = *dimensions.back();
  if (last.GetType() == GDAL_DIM_TYPE_HORIZONTAL_Y || EQUAL(last.GetName().c_str(), "y") ||
      STARTS_WITH_CI(last.GetName().c_str(), "lat")) {
    throw Refusal("its axes are in the order x, y; save it in the order y, x");
  }
  std::string unit;
  for (const auto& dimension : std::span(dimensions).last(2)) {
    if (const auto axis = dimension->GetIndexingVariable()) {
      require_even_spacing(*axis);
      unit = axis->GetUnit();
    }
  }
  return unit;
}

class OpenGrid : public Grid {
 public:
  OpenGrid(const std::string& file, GDALDatasetUniquePtr dataset, int band)
      : dataset_(std::move(dataset)), band_(*dataset_->GetRasterBand(band)) {
    columns = static_cast<std::size_t>(band_.GetXSize());
    rows = static_cast<std::size_t>(band_.GetYSize());
    if (EQUAL(dataset_->GetDriverName(), "AAIGrid")) {
      require_numeric_cells(file, columns, rows);
    }
    int block_columns = 0;
    int block_rows = 0;
    band_.GetBlockSize(&block_columns, &block_rows);
    block_cells = static_cast<std::size_t>(block_columns) * static_cast<std::size_t>(block_rows);
    value_unit = text_of(band_.GetUnitType());
    positive = text_of(band_.GetMetadataItem("positive"));
    if (const char* variable = band_.GetMetadataItem("NETCDF_VARNAME")) {
      if (const auto array = netcdf_array(file, variable);
          array && array->GetDimensionCount() > 1) {
        axis_unit = checked_axis_unit(*array);
      }
    }
    std::array<double, 6> affine{};
    if (dataset_->GetGeoTransform(affine.data()) != CE_None) {
      throw Refusal("it does not place its cells on a regular grid of coordinates");
    }
    corner = {affine[0], affine[3]};
    column_step = {affine[1], affine[4]};
    row_step = {affine[2], affine[5]};
    if (const OGRSpatialReference* reference = dataset_->GetSpatialRef();
        reference != nullptr && !reference->IsEmpty()) {
      crs = crs_of(*reference);
    }
  }

  void read(std::size_t row, std::size_t first_column, std::span<const double> gaps,
            std::span<double> values) override {
    const Complaints complaints;
    const auto read_into = [&](GDALRasterBand& band, void* cells, GDALDataType type) {
      const auto count = static_cast<int>(values.size());
      const CPLErr error =
          band.RasterIO(GF_Read, static_cast<int>(first_column), static_cast<int>(row), count, 1,
                        cells, count, 1, type, 0, 0, nullptr);
      complaints.require(error == CE_None, "it is damaged or cut short");
    };
    std::vector<GByte> valid(values.size());
    read_into(band_, values.data(), GDT_Float64);
    read_into(*band_.GetMaskBand(), valid.data(), GDT_Byte);
    const double scale = band_.GetScale();
    const double offset = band_.GetOffset();
    for (std::size_t i = 0; i < values.size(); ++i) {
      const bool gap = valid[i] == 0 || std::ranges::any_of(gaps, [&](double mark) {
                         return static_cast<float>(mark) == static_cast<float>(values[i]);
                       });
      values[i] = gap ? not_a_number : values[i] * scale + offset;
    }
  }

 private:
  GDALDatasetUniquePtr dataset_;
  GDALRasterBand& band_;
};

GDALDatasetUniquePtr open_raster(const std::string& name, CSLConstList siblings) {
  const Complaints complaints;
  // An ESRI ASCII grid of whole numbers would otherwise turn `nan` into 0.
  const CPLConfigOptionSetter doubles("AAIGRID_DATATYPE", "Float64", false);
  // Many netCDF files have axes named x and y, with no attribute to say that they are.
  const CPLConfigOptionSetter any_axes("GDAL_NETCDF_IGNORE_XY_AXIS_NAME_CHECKS", "YES", false);
  GDALDatasetUniquePtr dataset(GDALDataset::Open(
      name.c_str(), GDAL_OF_RASTER, std::array<const char*, 4>{"GTiff", "netCDF", "AAIGrid"}.data(),
      nullptr, siblings));
  complaints.require(dataset != nullptr, "it is not a GeoTIFF, netCDF or ESRI ASCII grid");
  return dataset;
}

/// Opens the variable if the file holds several. GDAL names each NETCDF:"file":variable.
GDALDatasetUniquePtr with_variable(GDALDatasetUniquePtr dataset, const std::string& variable,
                                   CSLConstList siblings) {
  std::vector<std::string> names;
  if (dataset->GetRasterCount() > 0) {
    const std::string only = text_of(dataset->GetRasterBand(1)->GetMetadataItem("NETCDF_VARNAME"));
    if (variable.empty() || variable == only) {
      return dataset;
    }
    if (only.empty()) {
      throw Refusal("`variable` is only for netCDF files");
    }
    names.push_back(only);
  }
  while (const char* part =
             CSLFetchNameValue(dataset->GetMetadata("SUBDATASETS"),
                               fmt::format("SUBDATASET_{}_NAME", names.size() + 1).c_str())) {
    names.emplace_back(std::string_view(part).substr(std::string_view(part).rfind(':') + 1));
    if (names.back() == variable) {
      return open_raster(part, siblings);
    }
  }
  throw Refusal(names.empty() ? "it holds no grid"
                              : fmt::format("set `variable` to one of its grids: {:.300}",
                                            fmt::to_string(fmt::join(names, ", "))));
}

// Vectors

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

std::size_t elements_named(std::string_view name, const CPLXMLNode* node) {
  std::size_t count = 0;
  for (; node != nullptr; node = node->psNext) {
    if (node->eType == CXT_Element) {
      count += node->pszValue == name ? 1 : elements_named(name, node->psChild);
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
    if (const std::size_t positions = elements_named(element, document.get()); positions > 0) {
      return {dataset.GetLayerByName(layer), positions};
    }
  }
  return {};
}

/// A file can name its coordinate system by a web address, which GDAL would fetch.
CPLHTTPResult* refuse_to_fetch(const char* /*url*/, CSLConstList /*options*/,
                               GDALProgressFunc /*progress*/, void* /*progress_data*/,
                               CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                               void* /*data*/) {
  CPLError(CE_Failure, CPLE_NotSupported, "it refers to a web address, and none is ever read");
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  return result;
}

class Plugin : public Library {
 public:
  Plugin() {
    GDALRegister_GTiff();
    GDALRegister_netCDF();
    GDALRegister_AAIGrid();
    RegisterOGRGeoJSON();
    RegisterOGRGPX();
    CPLHTTPSetFetchCallback(&refuse_to_fetch, nullptr);
    OSRSetPROJEnableNetwork(0);
  }

  std::unique_ptr<Grid> open_grid(const std::filesystem::path& file,
                                  std::span<const std::filesystem::path> side_files,
                                  const GridChoice& choice) const override {
    const Complaints complaints;
    CPLStringList siblings;
    siblings.AddString(file.filename().c_str());
    for (const std::filesystem::path& side_file : side_files) {
      siblings.AddString(side_file.filename().c_str());
    }
    GDALDatasetUniquePtr dataset =
        with_variable(open_raster(file, siblings.List()), choice.variable, siblings.List());
    const int bands = dataset->GetRasterCount();
    if (choice.band == 0 ? bands != 1 : choice.band > bands) {
      throw Refusal(fmt::format("set `band` to one of its bands, from 1 to {}", bands));
    }
    return std::make_unique<OpenGrid>(file, std::move(dataset), std::max(choice.band, 1));
  }

  Features read_features(const std::filesystem::path& file) const override {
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

  Crs crs_named(const std::string& name) const override { return crs_of(reference_named(name)); }

  Crs crs_about(Point centre, const Crs& crs) const override {
    const OGRSpatialReference given = reference_named(crs.definition);
    OGRSpatialReference about;
    about.CopyGeogCSFrom(&given);
    about.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    transform({&centre, 1}, given, about);
    if (!is_finite(centre) || std::abs(centre.y) > 90) {
      throw Refusal("its coordinates do not fit its coordinate system; set `crs` to the right one");
    }
    const double degrees_per_unit = about.GetAngularUnits() * 180 / M_PI;
    about.SetAE(centre.y * degrees_per_unit, centre.x * degrees_per_unit, 0, 0);
    return crs_of(about);
  }

  void convert(std::span<Point> points, const Crs& from, const Crs& to) const override {
    transform(points, reference_named(from.definition), reference_named(to.definition));
  }
};

}  // namespace
}  // namespace sonde::gdal

extern "C" const sonde::gdal::Library* sonde_gdal_library() {
  static const sonde::gdal::Plugin plugin;
  return &plugin;
}
