#include <cpl_http.h>
#include <gdal_frmts.h>
#include <ogrsf_frmts.h>

#include <cmath>

#include "sonde/core/gdal/plugin/rasters.h"
#include "sonde/core/gdal/plugin/references.h"
#include "sonde/core/gdal/plugin/vector_files.h"

namespace sonde::gdal {
namespace {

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
    return grid_in(file, side_files, choice);
  }

  Features read_features(const std::filesystem::path& file) const override {
    return features_in(file);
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
