#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "sonde/analysis/report/map_frame.h"
#include "sonde/store/reader.h"

namespace sonde {

/// A map as web/map.js gets it. Layers too large for a page are thinned.
class MapDrawing {
 public:
  /// `stored` has a shape or a cell.
  explicit MapDrawing(const StoredMap& stored);

  [[nodiscard]] const MapFrame& frame() const { return frame_; }
  [[nodiscard]] const Value& data() const { return data_; }
  [[nodiscard]] const Units& units() const { return units_; }

  /// Nothing unless the site is on the map.
  [[nodiscard]] std::optional<Point> centre_of(const std::string& site) const;

  /// Opposite corners of the block of cells that an id such as "8-15:0-3" or "8-15" names, by
  /// columns and then rows. Nothing unless the first site is a cell of a raster with such a block.
  [[nodiscard]] std::optional<std::array<Point, 2>> block_of(const std::string& site) const;

  /// Roughly its size in the page.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// For each shape or cell drawn, of the layers that have sites: the site that it is, if any.
  /// A layer's `first` says where its own begin.
  [[nodiscard]] const std::vector<std::optional<std::size_t>>& slots() const { return slots_; }

 private:
  /// These add to the layer's data, and return the items that they keep.
  std::vector<std::size_t> draw_shapes(const Layer& layer, Value& data);
  std::vector<std::size_t> draw_raster(const Raster& raster, Value& data);

  MapFrame frame_;
  Value data_;
  Units units_;
  std::unordered_map<std::string, Point> centres_;
  Raster grid_;  ///< The one whose cell the first site is, if any.
  std::size_t bytes_ = 0;
  std::vector<std::optional<std::size_t>> slots_;
};

/// The maps of a results file, as far as a page has room for them.
class MapDrawings {
 public:
  explicit MapDrawings(const ResultsReader& results);

  [[nodiscard]] bool empty() const { return drawings_.empty(); }

  /// One for each case.
  [[nodiscard]] const std::vector<std::size_t>& site_counts() const { return site_counts_; }

  /// Null if the case has no map here.
  [[nodiscard]] const MapDrawing* of_case(std::size_t case_index) const;

  /// The `maps`, the names of the `planners`, and for each of the `cases` its `name` and `map`.
  [[nodiscard]] Value data() const;

 private:
  std::vector<MapDrawing> drawings_;
  std::vector<std::optional<std::size_t>> drawing_of_case_;
  std::vector<std::size_t> site_counts_;
  Value::List cases_;
  Value::List planners_;
};

}  // namespace sonde
