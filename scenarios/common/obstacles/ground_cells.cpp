#include "sonde/scenarios/common/obstacles/ground_cells.h"

namespace sonde::plane {
namespace {

/// Follows the shore along one grid line.
struct ShoreRun {
  std::size_t start = 0;
  int side = 0;  ///< 1 or -1 for the side that the ground is on, or 0 if there is no shore here.
};

}  // namespace

GroundCells::GroundCells(const Raster& elevation, double level)
    : corner_(elevation.corner),
      step_(elevation.step),
      columns_(elevation.columns),
      rows_(elevation.rows()),
      ground_((columns_ + 2) * (rows_ + 2), 1) {
  for (std::size_t row = 0; row < rows_; ++row) {
    std::uint8_t* cell = &ground_[(row + 1) * (columns_ + 2) + 1];
    for (const float height : std::span(elevation.values).subspan(row * columns_, columns_)) {
      *cell++ = height < level ? 0 : 1;
    }
  }
}

bool GroundCells::covers(Point point) const {
  const double column = (point.x - corner_.x) / step_.x;
  const double row = (point.y - corner_.y) / step_.y;
  const bool on_the_raster = column >= 0 && column < static_cast<double>(columns_) && row >= 0 &&
                             row < static_cast<double>(rows_);
  return !on_the_raster || ground_[(static_cast<std::size_t>(row) + 1) * (columns_ + 2) +
                                   static_cast<std::size_t>(column) + 1] != 0;
}

std::vector<Edge> GroundCells::shore() const {
  const auto vertex = [&](std::size_t column, std::size_t row) {
    return Point{corner_.x + static_cast<double>(column) * step_.x,
                 corner_.y + static_cast<double>(row) * step_.y};
  };
  std::vector<Edge> edges;
  const auto finish = [&](const ShoreRun& run, Point start, Point end) {
    if (run.side != 0) {
      edges.push_back({run.side > 0 ? Segment{start, end} : Segment{end, start}});
    }
  };
  std::vector<ShoreRun> down(columns_ + 1);
  for (std::size_t row = 0; row <= rows_; ++row) {
    const std::uint8_t* before = &ground_[row * (columns_ + 2)];
    const std::uint8_t* after = before + columns_ + 2;
    ShoreRun across;
    for (std::size_t column = 0; column <= columns_; ++column) {
      if (const int side = after[column + 1] - before[column + 1]; side != across.side) {
        finish(across, vertex(across.start, row), vertex(column, row));
        across = {column, side};
      }
      if (const int side = after[column] - after[column + 1]; side != down[column].side) {
        finish(down[column], vertex(column, down[column].start), vertex(column, row));
        down[column] = {row, side};
      }
    }
  }
  return edges;
}

}  // namespace sonde::plane
