#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "sonde/core/geodata/projection.h"
#include "sonde/core/map.h"

// All that Sonde asks of GDAL. Linking GDAL adds 50 ms to every start, so plugin/ implements this
// in a shared library of its own.

namespace sonde::gdal {

/// What is wrong with a file, without its name.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One band of a raster, as its file describes it. Texts are empty where the file is silent.
struct Grid {
  virtual ~Grid() = default;

  /// Reads part of a row, with the file's scale and offset applied. Declared gaps, and cells stored
  /// as one of `gaps`, are NaN.
  virtual void read(std::size_t row, std::size_t first_column, std::span<const double> gaps,
                    std::span<double> values) = 0;

  std::size_t columns = 0;
  std::size_t rows = 0;
  std::size_t block_cells = 0;  ///< How many must be unpacked to read one.
  Point corner;
  Point column_step;
  Point row_step;
  std::optional<Crs> crs;
  std::string axis_unit;
  std::string value_unit;
  std::string positive;  ///< "up" or "down".
};

struct GridChoice {
  std::string variable;
  int band = 0;  ///< From 1, or 0 for the only one.
};

/// A point, line or polygon. A geometry of several parts gives one for each.
struct Feature {
  Layer::Kind kind = Layer::Kind::points;
  Shape shape;
  std::size_t number = 0;  ///< Its place in the file's layer, from 1.
};

struct Features {
  std::vector<Feature> features;
  Crs crs;

  [[nodiscard]] std::vector<Point> vertices() const {
    std::vector<Point> all;
    for (const Feature& feature : features) {
      for (const std::vector<Point>& part : feature.shape.parts) {
        all.insert(all.end(), part.begin(), part.end());
      }
    }
    return all;
  }
};

/// Its functions throw Refusal. They read only local files of the formats named here.
class Library {
 public:
  virtual ~Library() = default;

  /// GeoTIFF, netCDF or ESRI ASCII. Of the files beside it, only `side_files` are used.
  [[nodiscard]] virtual std::unique_ptr<Grid> open_grid(
      const std::filesystem::path& file, std::span<const std::filesystem::path> side_files,
      const GridChoice& choice) const = 0;

  /// GeoJSON, or from GPX its routes, else its tracks, else its waypoints.
  [[nodiscard]] virtual Features read_features(const std::filesystem::path& file) const = 0;

  /// From an authority's code, WKT or a PROJ string.
  [[nodiscard]] virtual Crs crs_named(const std::string& name) const = 0;

  /// The azimuthal equidistant projection, in metres, about a point of `crs` and on its datum.
  [[nodiscard]] virtual Crs crs_about(Point centre, const Crs& crs) const = 0;

  /// A point that has no place in `to` becomes NaN.
  virtual void convert(std::span<Point> points, const Crs& from, const Crs& to) const = 0;
};

/// Loads the plugin from beside the program on first use. Throws InputError if it cannot.
[[nodiscard]] const Library& library();

}  // namespace sonde::gdal
