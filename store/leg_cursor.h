#pragma once

#include <cstdint>

#include "sonde/store/column_cursor.h"

namespace sonde {

/// A move as maps show it. A place with no position is not finite.
struct StoredLeg {
  std::int64_t vehicle = 0;
  Point from;
  Point to;
  bool failed = false;
};

/// The columns of `moves` that hold those.
class LegCursor {
 public:
  explicit LegCursor(const TableReader& moves)
      : vehicle_(moves, "vehicle"), from_(moves, "from_"), to_(moves), failed_(moves, "failed") {}

  StoredLeg operator[](std::uint64_t row) {
    return {vehicle_[row], from_[row], to_[row], failed_[row] != 0};
  }

 private:
  ColumnCursor<Integers> vehicle_;
  PointCursor from_;
  PointCursor to_;
  ColumnCursor<Integers> failed_;
};

}  // namespace sonde
