#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/sim/world/cell.h"

namespace sonde {

/// Draws the worlds of a cell in proportion to their weights, as resample() does.
class WorldPicker {
 public:
  explicit WorldPicker(const Cell& cell);

  [[nodiscard]] std::vector<std::uint32_t> pick(std::size_t count, Key key) const;

 private:
  std::vector<std::uint32_t> members_;
  std::vector<double> cumulative_;
};

}  // namespace sonde
