#include <fmt/format.h>
#include <gdal_priv.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "sonde/core/geodata/geodata.h"
#include "sonde/core/random.h"
#include "support/files.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatEq;
using ::testing::IsNan;
using Map = Value::Map;
using List = Value::List;
using Affine = std::array<double, 6>;

Options options_for(const std::filesystem::path& file, Map settings = {}) {
  std::vector<Option> declared = geodata_options();
  declared.push_back({.name = "map", .type = OptionType::file});
  settings.emplace_back("map", file.string());
  return {declared, settings};
}

Bathymetry read(const std::filesystem::path& file, Map settings = {}) {
  return read_bathymetry(options_for(file, std::move(settings)), "map");
}

float height_at(const Raster& raster, Point point) {
  const auto column = static_cast<std::size_t>((point.x - raster.corner.x) / raster.step.x);
  const auto row = static_cast<std::size_t>((point.y - raster.corner.y) / raster.step.y);
  return raster.values.at(row * raster.columns + column);
}

/// From the ellipsoid's two radii of curvature.
Point metres_per_degree(double latitude) {
  const double angle = latitude * std::numbers::pi / 180;
  const double w = 1 - 6.69437999014e-3 * std::pow(std::sin(angle), 2);
  const double normal = 6'378'137 / std::sqrt(w) * std::numbers::pi / 180;
  return {normal * std::cos(angle), normal * (1 - 6.69437999014e-3) / w};
}

struct NetcdfAxis {
  std::string name;
  std::string unit;
  std::vector<double> values;
};

class Rasters : public ::testing::Test {
 protected:
  Rasters() { GDALAllRegister(); }

  std::filesystem::path ascii(std::string_view cells, std::string_view x = "1000",
                              std::string_view size = "10") const {
    return folder.write("bay.asc", fmt::format("ncols 3\nnrows 2\nxllcorner {}\nyllcorner 40\n"
                                               "cellsize {}\nNODATA_value -77\n{}\n",
                                               x, size, cells));
  }

  /// A square grid.
  std::filesystem::path tiff(const char* crs, Affine affine,
                             std::vector<float> values = {-1, -2, -3, -4}, int bands = 1) const {
    std::filesystem::path file = folder.path() / "bay.tif";
    const auto side = static_cast<int>(std::sqrt(values.size()));
    const GDALDatasetUniquePtr dataset(
        driver("GTiff")->Create(file.c_str(), side, side, bands, GDT_Float32, nullptr));
    OGRSpatialReference reference;
    reference.SetFromUserInput(crs);
    dataset->SetSpatialRef(&reference);
    dataset->SetGeoTransform(affine.data());
    EXPECT_EQ(dataset->GetRasterBand(bands)->RasterIO(GF_Write, 0, 0, side, side, values.data(),
                                                      side, side, GDT_Float32, 0, 0, nullptr),
              CE_None);
    return file;
  }

  /// `depth` is stored as 0, 1, 2 ... with a gap for 4, and means 10 m more than half of that.
  std::filesystem::path netcdf(const NetcdfAxis& rows, const NetcdfAxis& columns) const {
    std::filesystem::path file = folder.path() / "bay.nc";
    const GDALDatasetUniquePtr dataset(
        driver("netCDF")->CreateMultiDimensional(file.c_str(), nullptr, nullptr));
    const auto root = dataset->GetRootGroup();
    const auto doubles = GDALExtendedDataType::Create(GDT_Float64);
    const std::array<GUInt64, 2> start{};
    const std::array counts{rows.values.size(), columns.values.size()};
    std::vector<std::shared_ptr<GDALDimension>> dimensions;
    for (const NetcdfAxis& axis : {rows, columns}) {
      const std::size_t count = axis.values.size();
      dimensions.push_back(root->CreateDimension(axis.name, "", "", count));
      const auto array = root->CreateMDArray(axis.name, {dimensions.back()}, doubles);
      array->SetUnit(axis.unit);
      array->Write(start.data(), &count, nullptr, nullptr, doubles, axis.values.data());
    }
    std::vector<double> stored(counts[0] * counts[1]);
    std::iota(stored.begin(), stored.end(), 0);
    for (const auto& [name, unit] : {std::pair{"depth", "meters"}, {"temperature", "degC"}}) {
      const auto array =
          root->CreateMDArray(name, dimensions, GDALExtendedDataType::Create(GDT_Int16));
      array->SetNoDataValue(4.0);
      array->SetUnit(unit);
      array->SetScale(0.5);
      array->SetOffset(10);
      array->CreateAttribute("positive", {}, GDALExtendedDataType::CreateString())->Write("down");
      array->Write(start.data(), counts.data(), nullptr, nullptr, doubles, stored.data());
    }
    return file;
  }

  static GDALDriver* driver(const char* name) {
    return GetGDALDriverManager()->GetDriverByName(name);
  }

  testing::TemporaryFolder folder;
};

TEST_F(Rasters, DeclaredGapsAndNanAreBothMissing) {
  const Bathymetry bay = read(ascii("-1.5 -77 nan\n-9999 -5 -6"));
  EXPECT_THAT(bay.elevation.values, ElementsAre(-1.5, IsNan(), IsNan(), IsNan(), -5, -6));
  EXPECT_EQ(bay.elevation.corner, (Point{1000, 60}));
  EXPECT_EQ(bay.elevation.far_corner(), (Point{1030, 40}));
  EXPECT_FALSE(bay.projection.on_a_globe());
}

TEST_F(Rasters, NanAmongWholeNumbersIsMissing) {
  for (const char* spelling : {"nan", "NaN", "NAN", "-nan", "null"}) {
    EXPECT_THAT(
        read(ascii(fmt::format("1 2 {}\n4 5 6", spelling)), {{"sign", "depth"}, {"water_level", 3}})
            .elevation.values,
        ElementsAre(-4, -5, IsNan(), -7, -8, -9))
        << spelling;
  }
}

TEST_F(Rasters, AWordIsNeverADepth) {
  for (const char* word : {"NA", "N/A", "-", "*", ".", "+", "NULL", "-5m", "#VALUE!"}) {
    EXPECT_REFUSED(read(ascii(fmt::format("-1 -2 -3\n-4 {} -6", word)), {{"water_level", 20}}),
                   fmt::format("row 2, column 2 holds '{}'", word));
  }
  EXPECT_REFUSED(read(ascii("-1 -2 -3 -4\n-5 -6 -7 -8")), "more cells than the 3 columns and 2");
  EXPECT_REFUSED(read(ascii("NA -2 -3\n-4 -5 -6")), "row 1, column 1 holds 'NA'");
  EXPECT_THAT(read(ascii("-1,5\t+0 -3e0\r\n-4. -.5 -6\r\n\x1a")).elevation.values,
              ElementsAre(-1.5, 0, -3, -4, -0.5, -6));
}

TEST_F(Rasters, OptionsGiveUnitsSignAndWaterLevel) {
  const Bathymetry bay = read(ascii("10 20 30\n40 50 999"), {{"sign", "depth"},
                                                             {"horizontal_unit", "km"},
                                                             {"vertical_unit", "ft"},
                                                             {"water_level", 1},
                                                             {"no_data", 999}});
  EXPECT_THAT(bay.elevation.values[0], FloatEq(-4.048F));
  EXPECT_GE(bay.elevation.values[0], -4.048);
  EXPECT_THAT(bay.elevation.values[5], IsNan());
  EXPECT_EQ(bay.elevation.step, (Point{10'000, -10'000}));
  EXPECT_THAT(bay.projection.to_plane({{1000, 60}}, bay.projection.own),
              ElementsAre(bay.elevation.corner));
}

TEST_F(Rasters, AmbiguityIsRefusedByNamingTheOption) {
  EXPECT_REFUSED(read(ascii("1 2 3\n4 5 6")), "100% of it is land; set `sign`");
  EXPECT_REFUSED(read(ascii("1 2 3\n-4 -5 -6")), "50% of it is land; set `sign`");
  EXPECT_NO_THROW(read(ascii("1 2 3\n-4 -5 -6"), {{"sign", "elevation"}}));
  EXPECT_REFUSED(read(ascii("-1 -2 -3\n-4 -5 -6"), {{"sign", "depth"}}), "read as depths, 100%");
  EXPECT_REFUSED(read(ascii("-1 -2 -3\n-4 -5 -32768")), "`no_data`");
  EXPECT_REFUSED(read(ascii("-1 -2 -3\n-4 -5 -6", "-70.5", "0.001")), "set `horizontal_unit`");
  EXPECT_REFUSED(read(ascii("-1 -2 -3\n-4 -5 -6"), {{"crs", "EPSG:0"}}), "`crs` is 'EPSG:0'");
  EXPECT_REFUSED(read(tiff("EPSG:4326", {5e5, 5, 0, 4e6, 0, -5})), "set `crs`");
  EXPECT_REFUSED(read(tiff("EPSG:32619", {5e5, 5, 0, 4e6, 0, -5}), {{"horizontal_unit", "ft"}}),
                 "`horizontal_unit` is not the unit");
}

TEST_F(Rasters, DamagedAndForeignFilesAreRefused) {
  EXPECT_REFUSED(read(ascii("-1 -2 -3\n-4")), "bay.asc: it is damaged or cut short");
  EXPECT_REFUSED(read(ascii("-77 -77 -77\n-77 -77 -77")), "none of its cells has data");
  EXPECT_REFUSED(read(ascii("-1 -2 -3\n-4 -5 -6", "0", "0")), "size of its cells");
  EXPECT_REFUSED(read(folder.write("empty.tif", "")), "not a GeoTIFF");
  EXPECT_REFUSED(read(folder.write("virtual.tif",
                                   "<VRTDataset rasterXSize='2' rasterYSize='2'>"
                                   "<VRTRasterBand dataType='Float32' band='1'/></VRTDataset>")),
                 "not a GeoTIFF");
}

TEST_F(Rasters, AHugeGridIsRefusedOrReadByWindow) {
  const std::filesystem::path file =
      folder.write("huge.asc", "ncols 20000\nnrows 20000\nxllcorner 0\nyllcorner 0\ncellsize 1\n" +
                                   fmt::to_string(fmt::join(std::vector(20'000, -7), " ")) + "\n");
  EXPECT_REFUSED(read(file), "over the limit of 50 million; take a part with `window`");
  const Raster part = read(file, {{"window", List{10.5, 19'999, 13, 30'000}}}).elevation;
  EXPECT_THAT(part.values, ElementsAre(-7, -7, -7));
  EXPECT_EQ(part.corner, (Point{10, 20'000}));
  EXPECT_REFUSED(read(file, {{"window", List{-9, -9, -1, -1}}}), "`window` is outside the grid");
  EXPECT_REFUSED(read(file, {{"window", List{1, 2, 3}}}), "[west, south, east, north]");
}

TEST_F(Rasters, ASideFileGivesTheSystemAndCountsAsAnInput) {
  const std::filesystem::path file = ascii("-1 -2 -3\n-4 -5 -6", "-70.5", "0.001");
  folder.write("bay.prj",
               R"(GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,)"
               R"(298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]])");
  const Bathymetry bay = read(file);
  EXPECT_THAT(bay.elevation.values, ElementsAre(-1, -2, -3, -4, -5, -6));
  EXPECT_NEAR(bay.elevation.step.x, metres_per_degree(40.001).x / 1000, 1e-3);
  EXPECT_NEAR(bay.elevation.step.y, -metres_per_degree(40.001).y / 1000, 1e-3);
  EXPECT_EQ(options_for(file).files().at(1).path.filename(), "bay.prj");

  folder.write("bay.prj", "not a projection");
  EXPECT_REFUSED(read(ascii("-1 -2 -3\n-4 -5 -6")), "`crs`");
}

TEST_F(Rasters, WebMercatorAndFeetBecomeTrueMetres) {
  const double y_at_60_north = 6'378'137 * std::log(std::tan(std::numbers::pi * 75 / 180));
  const Raster mercator = read(tiff("EPSG:3857", {0, 10, 0, y_at_60_north, 0, -10})).elevation;
  EXPECT_NEAR(mercator.step.x, 10 * metres_per_degree(60).x / metres_per_degree(0).x, 1e-3);
  EXPECT_NEAR(mercator.step.y, -5, 0.01);

  const std::filesystem::path feet = tiff("EPSG:2249", {8e5, 10, 0, 2.9e6, 0, -10});
  EXPECT_REFUSED(read(feet), "set `vertical_unit`");
  EXPECT_NEAR(read(feet, {{"vertical_unit", "m"}}).elevation.step.x, 3.048006, 1e-6);
  EXPECT_THAT(read(tiff("EPSG:2249+6360", {8e5, 10, 0, 2.9e6, 0, -10})).elevation.values[0],
              FloatEq(-0.3048006F));
}

TEST_F(Rasters, RegriddingNeverLowersGroundOrFillsAGap) {
  RandomStream random(Key{1});
  std::vector<float> heights(3600);
  for (float& height : heights) {
    height = random.below(100) == 0 ? std::nanf("") : static_cast<float>(-50 * random.uniform());
  }
  const std::vector<std::pair<const char*, Affine>> placements{
      {"EPSG:4326", {10, 0.05, 0, 65, 0, -0.05}},
      {"EPSG:4326", {178.5, 0.05, 0, -40, 0, -0.05}},
      {"EPSG:3857", {0, 3000, 0, 8e6, 0, -3000}},
      {"EPSG:32619", {4e5, 8, 6, 4e6, 6, -8}}};
  for (const auto& [crs, affine] : placements) {
    const auto [elevation, projection] = read(tiff(crs, affine, heights));
    std::vector<Point> points;
    for (std::size_t i = 0; i < 10 * heights.size(); ++i) {
      const std::size_t whole_row = i / 60 % 60;
      const double column = static_cast<double>(i % 60) + random.uniform();
      const double row = static_cast<double>(whole_row) + random.uniform();
      points.push_back({affine[0] + column * affine[1] + row * affine[2],
                        affine[3] + column * affine[4] + row * affine[5]});
    }
    points = projection.to_plane(points, projection.own);
    std::size_t with_data = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (const float height = height_at(elevation, points[i]); !std::isnan(height)) {
        ASSERT_GE(height, heights[i % heights.size()]) << crs;
        ++with_data;
      }
    }
    EXPECT_GT(with_data, points.size() * 8 / 10) << crs;
  }
}

TEST_F(Rasters, AWideGridInDegreesKeepsDistancesAtBothEnds) {
  const Projection projection = read(tiff("EPSG:4326", {10, 3, 0, 66, 0, -3})).projection;
  for (const double latitude : {60.1, 65.9}) {
    const auto ends = projection.to_plane({{11, latitude}, {11.01, latitude}}, Crs::wgs84());
    EXPECT_NEAR(distance(ends[0], ends[1]) / metres_per_degree(latitude).x, 0.01, 1e-5);
    EXPECT_LT(distance(projection.from_plane(ends, Crs::wgs84())[0], {11, latitude}), 1e-8);
  }
  EXPECT_REFUSED(read(tiff("EPSG:4326", {0, 30, 0, 60, 0, -30})), "over 1500 km");
}

TEST_F(Rasters, SeveralBandsNeedAChoice) {
  const std::filesystem::path file =
      tiff("EPSG:32619", {5e5, 5, 0, 4e6, 0, -5}, {-1, -2, -3, -4}, 2);
  EXPECT_REFUSED(read(file), "set `band` to one of its bands, from 1 to 2");
  EXPECT_THAT(read(file, {{"band", 2}}).elevation.values, ElementsAre(-1, -2, -3, -4));
}

TEST_F(Rasters, NetcdfGivesItsScaleSignAndAxes) {
  const NetcdfAxis lat{"lat", "degrees_north", {42, 42.001}};
  const NetcdfAxis lon{"lon", "degrees_east", {289, 289.001, 289.002}};
  const std::filesystem::path file = netcdf(lat, lon);
  EXPECT_REFUSED(read(file), "set `variable` to one of its grids: depth, temperature");
  EXPECT_REFUSED(read(file, {{"variable", "temperature"}}), "its values are in 'degC'");
  const auto [elevation, projection] = read(file, {{"variable", "depth"}});
  EXPECT_THAT(elevation.values, ElementsAre(-11.5, IsNan(), -12.5, -10, -10.5, -11));
  EXPECT_EQ(height_at(elevation, projection.to_plane({{-70.998, 42}}, Crs::wgs84())[0]), -11);

  const Map depth{{"variable", "depth"}};
  const auto in_km = read(netcdf({"y", "km", {0, 2}}, {"x", "km", {0, 2, 4}}), depth).elevation;
  EXPECT_EQ(height_at(in_km, {4000, 0}), -11);
  EXPECT_REFUSED(read(netcdf(lon, lat), depth), "in the order x, y");
  EXPECT_REFUSED(read(netcdf(lat, {"lon", "degrees_east", {9, 9.0001, 9.001}}), depth),
                 "'lon' is not evenly spaced");
}

/// The figures are those of `gdalinfo -stats`.
void expect_statistics(const Raster& raster, std::size_t gaps, double least, double mean,
                       double most) {
  std::vector<float> known = raster.values;
  EXPECT_EQ(std::erase_if(known, [](float height) { return std::isnan(height); }), gaps);
  EXPECT_NEAR(std::ranges::min(known), least, 1e-5 * std::abs(least));
  EXPECT_NEAR(std::ranges::max(known), most, 1e-5 * std::abs(most));
  EXPECT_NEAR(std::accumulate(known.begin(), known.end(), 0.0) / static_cast<double>(known.size()),
              mean, 1e-5 * std::abs(mean));
}

TEST(RealRasters, MassachusettsBay) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const std::filesystem::path data = *testing::outside_data() / "data";
  const auto [elevation, projection] = read(data / "massachusetts_bay/bathy5m.tif");
  expect_statistics(elevation, 1785, -29.91, -21.27313, -6.45);
  EXPECT_EQ(elevation.columns, 1125);
  EXPECT_LT(distance(elevation.corner, {356445.53136, 4679921.45042}), 1e-4);
  const Point centre =
      projection.from_plane({midpoint(projection.least, projection.most)}, Crs::wgs84())[0];
  EXPECT_LT(distance(centre, {-70 - 42 / 60.0 - 21.30 / 3600, 42 + 14 / 60.0 + 38.14 / 3600}),
            3e-6);

  const Raster clip = read(data / "user_formats/bathy5m_clip.tif").elevation;
  expect_statistics(clip, 0, -25.44, -20.619978, -14.96);
  EXPECT_EQ(clip.rows(), 55);
  EXPECT_EQ(read(data / "massachusetts_bay/elevation_20m.asc").elevation.rows(), 165);
}

TEST(RealRasters, SanPabloBayIsInCentimetresDown) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const auto file = *testing::outside_data() / "data/user_formats/spbay1983_50.asc";
  EXPECT_REFUSED(read(file, {{"sign", "depth"}}), "set `vertical_unit`");
  EXPECT_REFUSED(read(file, {{"vertical_unit", "cm"}}), "set `sign`");
  const Bathymetry bay =
      read(file, {{"vertical_unit", "cm"}, {"sign", "depth"}, {"crs", "EPSG:26910"}});
  expect_statistics(bay.elevation, 109'848, -24.9, -2.453018, 2);
  EXPECT_LT(height_at(bay.elevation, bay.projection.to_plane({{-122.38, 38.06}}, Crs::wgs84())[0]),
            -1);
}

TEST(RealRasters, TheLunarPoleIsInKilometres) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const auto file = *testing::outside_data() / "data/lunar_south_pole/pole_1280m_curved.grd";
  EXPECT_REFUSED(read(file), "set `horizontal_unit`");
  EXPECT_REFUSED(read(file, {{"horizontal_unit", "km"}}), "set `vertical_unit`");
  const Raster pole = read(file, {{"horizontal_unit", "km"}, {"vertical_unit", "km"}}).elevation;
  expect_statistics(pole, 0, -8866.0707, -2754.5568, 1870.6777);
  const Raster in_metres = read(std::filesystem::path(file).replace_extension(".asc")).elevation;
  EXPECT_LT(distance(pole.corner, in_metres.corner), 1);
  EXPECT_THAT(pole.values, ::testing::Pointwise(::testing::FloatNear(0.51F), in_metres.values));
}

}  // namespace
}  // namespace sonde
