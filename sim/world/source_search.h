#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sonde/sim/world/reading.h"

namespace sonde {

/// A rectangle of a grid's cells that is sensed as one. It shows their sum times its gain.
struct SensedBox {
  std::uint32_t column = 0;
  std::uint32_t row = 0;
  std::uint32_t width = 1;
  std::uint32_t height = 1;

  [[nodiscard]] std::uint32_t cells() const { return width * height; }
  [[nodiscard]] double gain() const { return 1 / std::sqrt(static_cast<double>(cells())); }

  [[nodiscard]] bool covers(std::uint32_t at_column, std::uint32_t at_row) const {
    return at_column - column < width && at_row - row < height;
  }

  bool operator==(const SensedBox&) const = default;
};

/// What a search for sparse sources can sense.
struct SensedGrid {
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  /// One a site, by size, then row, then column. So the first sites are the cells, row after row.
  std::vector<SensedBox> boxes;
  std::vector<Site> open_cells;  ///< Those that may hold a source.

  [[nodiscard]] std::uint32_t cells() const { return columns * rows; }

  [[nodiscard]] bool covers(Site site, Site cell) const {
    return boxes[index(site)].covers(boxes[index(cell)].column, boxes[index(cell)].row);
  }
};

/// Where one source is, if the others are where they are thought to be.
struct Suspect {
  Site cell{};                  ///< The likeliest.
  std::vector<double> chances;  ///< Of each cell.

  [[nodiscard]] double chance() const { return chances[index(cell)]; }
};

/// What a belief about a few equal sources on a grid tells planners and gauges, which find it by
/// dynamic_cast. What it returns lives as long as the belief.
class SourceSearch {
 public:
  virtual ~SourceSearch() = default;

  [[nodiscard]] virtual const SensedGrid& grid() const = 0;
  [[nodiscard]] virtual double strength() const = 0;

  /// One a source, in different cells. Moving any one of them makes the readings no likelier.
  [[nodiscard]] virtual std::span<const Suspect> suspects() const = 0;
};

}  // namespace sonde
