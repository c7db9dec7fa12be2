#include "sonde/core/gdal/plugin/rasters.h"

#include <gdal_priv.h>

#include <array>
#include <cmath>

#include "sonde/core/gdal/plugin/ascii_grid.h"
#include "sonde/core/gdal/plugin/complaints.h"
#include "sonde/core/gdal/plugin/references.h"

namespace sonde::gdal {
namespace {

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

}  // namespace

std::unique_ptr<Grid> grid_in(const std::filesystem::path& file,
                              std::span<const std::filesystem::path> side_files,
                              const GridChoice& choice) {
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

}  // namespace sonde::gdal
