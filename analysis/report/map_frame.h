#pragma once

#include <string>

#include "sonde/core/value.h"
#include "sonde/store/atlas.h"

namespace sonde {

/// Lays a map on the page in its true aspect, in whole units from its top left corner. For lon,lat
/// north is up, and the aspect is true at the middle latitude.
class MapFrame {
 public:
  /// The map has a shape or a cell.
  explicit MapFrame(const StoredMap& stored);

  [[nodiscard]] Point on_page(Point point) const;

  /// `[x, y]`, of a finite point.
  [[nodiscard]] Value::List pair(Point point) const;

  /// Its `width` and `height`, the `length` of one of those in `unit`, and for lon,lat its
  /// `centre`.
  [[nodiscard]] Value describe() const;

 private:
  /// Longitudes run on past the antimeridian.
  [[nodiscard]] Point unwrapped(Point point) const;

  bool geographic_;
  std::string unit_;  ///< Of lengths, if it is known.
  double first_x_ = 0;
  Point least_;
  Point most_;
  double squeeze_ = 1;  ///< The length of a unit of x, in units of y.
  double scale_ = 1;    ///< Page units in a unit of y.
};

}  // namespace sonde
