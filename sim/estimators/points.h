#pragma once

#include <cstddef>
#include <span>

namespace sonde {

/// Points with finite coordinates, stored one after another, as in a C-ordered array.
struct Points {
  std::span<const double> coordinates;
  std::size_t dimensions = 1;  ///< Positive.

  [[nodiscard]] std::size_t size() const { return coordinates.size() / dimensions; }
  [[nodiscard]] std::span<const double> operator[](std::size_t point) const {
    return coordinates.subspan(point * dimensions, dimensions);
  }
};

}  // namespace sonde
