#include "sonde/core/geodata/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <string>

#include "sonde/core/csv.h"
#include "sonde/core/geodata/geodata.h"
#include "sonde/core/geodata/side_files.h"

namespace sonde {
namespace {

struct LengthUnit {
  double metres = 1;
  std::array<std::string_view, 5> spellings;  ///< The first is the options'.
};

constexpr std::array<LengthUnit, 7> length_units{{
    {1, {"m", "metre", "metres", "meter", "meters"}},
    {1000, {"km", "kilometre", "kilometres", "kilometer", "kilometers"}},
    {0.01, {"cm", "centimetre", "centimetres", "centimeter", "centimeters"}},
    {0.001, {"mm", "millimetre", "millimetres", "millimeter", "millimeters"}},
    {0.3048, {"ft", "foot", "feet"}},
    {1200.0 / 3937, {"us_ft", "us_survey_foot", "us_survey_feet", "ftus", "foot_us"}},
    {1.8288, {"fathom", "fathoms"}},
}};

std::optional<double> metres_in(std::string_view name) {
  for (const LengthUnit& unit : length_units) {
    if (!name.empty() && std::ranges::count(unit.spellings, folded(name)) > 0) {
      return unit.metres;
    }
  }
  return std::nullopt;
}

bool about_equal(double a, double b) { return std::abs(a / b - 1) < 1e-5; }

/// Small coordinates in fractional steps are as likely to be degrees or kilometres as metres.
bool may_not_be_metres(const gdal::Grid& grid) {
  const double step = distance(grid.column_step, {});
  return std::abs(grid.corner.x) <= 361 && std::abs(grid.corner.y) <= 361 && step < 5 &&
         step != std::round(step);
}

/// Some ESRI ASCII grids scale their values by a header line that GDAL skips.
bool has_cellvalue_line(const std::filesystem::path& file) {
  std::string head(512, '\0');
  std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head));
  return folded(head).find("cellvalue") != std::string::npos;
}

}  // namespace

std::vector<Option> geodata_options() {
  std::vector<std::string> units(length_units.size());
  std::ranges::transform(length_units, units.begin(),
                         [](const LengthUnit& unit) { return unit.spellings.front(); });
  return {
      {.name = "crs", .help = "the map file's coordinate system, such as \"EPSG:32619\""},
      {.name = "horizontal_unit",
       .help = "unit of x and y, in a map file with no coordinate system",
       .choices = units},
      {.name = "vertical_unit", .help = "unit of the raster's values", .choices = units},
      {.name = "sign",
       .help = "whether the raster's values grow upwards or downwards",
       .choices = {"elevation", "depth"}},
      {.name = "water_level",
       .type = OptionType::number,
       .help = "metres from the raster's zero up to the surface",
       .fallback = 0.0},
      {.name = "no_data",
       .type = OptionType::numbers,
       .help = "stored values that mark gaps, besides those the raster declares"},
      {.name = "variable", .help = "which grid of a netCDF file to read"},
      {.name = "band",
       .type = OptionType::integer,
       .help = "which band of the raster to read",
       .least = 1,
       .most = 65'535},
      {.name = "window",
       .type = OptionType::numbers,
       .help = "part of the raster to read: [west, south, east, north] in its own coordinates"},
  };
}

namespace geodata {

std::optional<Crs> chosen_crs(const Options& options, const std::optional<Crs>& stated) {
  std::optional<Crs> chosen;
  if (options.has("crs")) {
    try {
      chosen = gdal::library().crs_named(options.text("crs"));
    } catch (const gdal::Refusal& refusal) {
      options.fail("crs",
                   fmt::format("`crs` is {}: {}", in_quotes(options.text("crs")), refusal.what()));
    }
  }
  if (!options.has("horizontal_unit")) {
    return chosen;
  }
  const double metres = *metres_in(options.text("horizontal_unit"));
  const std::optional<Crs>& crs = chosen ? chosen : stated;
  if (!crs || crs->definition.empty()) {
    return Crs{.metres_per_unit = metres};
  }
  if (crs->geographic || !about_equal(crs->metres_per_unit, metres)) {
    throw gdal::Refusal(
        "`horizontal_unit` is not the unit of its coordinate system; remove it, or correct `crs`");
  }
  return crs;
}

Crs crs_of(const gdal::Grid& grid, const std::filesystem::path& file, const Options& options) {
  if (const std::optional<Crs> chosen = chosen_crs(options, grid.crs)) {
    return *chosen;
  }
  if (grid.crs) {
    return *grid.crs;
  }
  for (const std::filesystem::path& side_file : side_files(file)) {
    if (folded(side_file.extension().string()) == ".prj") {
      throw gdal::Refusal(fmt::format("{} gives it no coordinate system; set `crs`",
                                      in_quotes(side_file.filename().string())));
    }
  }
  if (folded(grid.axis_unit).starts_with("degree")) {
    return Crs::wgs84();
  }
  if (const std::optional<double> metres = metres_in(grid.axis_unit)) {
    return {.metres_per_unit = *metres};
  }
  if (!grid.axis_unit.empty() || may_not_be_metres(grid)) {
    throw gdal::Refusal(
        "it has no coordinate system, and its x and y may not be metres; set `horizontal_unit`, or "
        "`crs` (\"EPSG:4326\" for lon,lat)");
  }
  return {};
}

double metres_per_value(const gdal::Grid& grid, const Crs& crs, const std::filesystem::path& file,
                        const Options& options) {
  if (options.has("vertical_unit")) {
    return *metres_in(options.text("vertical_unit"));
  }
  if (const std::optional<double> metres = metres_in(grid.value_unit)) {
    return *metres;
  }
  if (!grid.value_unit.empty()) {
    throw gdal::Refusal(
        fmt::format("its values are in {}, which is no known length; set "
                    "`vertical_unit`, or choose another `variable` or `band`",
                    in_quotes(grid.value_unit)));
  }
  if (!crs.geographic && !about_equal(crs.metres_per_unit, 1)) {
    throw gdal::Refusal(
        "its x and y are not metres, so its values may not be; set `vertical_unit`");
  }
  if (has_cellvalue_line(file)) {
    throw gdal::Refusal(
        "its header has a `cellvalue`, so its values may not be metres; set `vertical_unit`");
  }
  return 1;
}

std::optional<int> stated_sign(const gdal::Grid& grid, const Options& options) {
  if (options.has("sign")) {
    return options.text("sign") == "depth" ? -1 : 1;
  }
  if (const std::string positive = folded(grid.positive); positive == "up" || positive == "down") {
    return positive == "down" ? -1 : 1;
  }
  return std::nullopt;
}

}  // namespace geodata
}  // namespace sonde
