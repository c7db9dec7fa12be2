#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sonde/scenarios/common/lattice.h"
#include "sonde/scenarios/common/lazy_table.h"
#include "sonde/scenarios/common/site_sensors.h"

namespace sonde {

/// Reads each cell whose middle is in a strip along a move, but for those level with its start.
/// Threads share it.
class Camera {
 public:
  /// Each cell is a place, and `sites` says which site it is, if any.
  Camera(const Lattice& cells, std::vector<std::optional<Site>> sites, SiteSensors sensors,
         double width_m);

  /// `to` lies in one of the eight compass directions, and always equally far in each.
  [[nodiscard]] std::span<const Probe> probes(Place from, Place to) const;

 private:
  [[nodiscard]] std::vector<Probe> list_probes(Point from, Point to) const;

  Lattice cells_;
  std::vector<std::optional<Site>> sites_;
  SiteSensors sensors_;
  double width_m_;
  LazyTable<std::vector<Probe>> probes_;  ///< By cell and direction.
};

}  // namespace sonde
