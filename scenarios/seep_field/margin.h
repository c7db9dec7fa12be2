#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sonde/core/map.h"
#include "sonde/core/random.h"
#include "sonde/scenarios/common/relief.h"

namespace sonde {

/// A place where sonar shows some sign of seepage.
struct SeepSite {
  Point position;    ///< In metres.
  double depth = 0;  ///< In whole metres.
  std::size_t cluster = 0;
  bool steep = false;  ///< Over 1 in 10.
  bool mound = false;
  bool pockmark = false;
  bool fault = false;
  bool backscatter = false;
  double seep_chance = 0;  ///< With which `seep` was drawn.
  bool seep = false;
};

/// A made-up continental slope. It is a substitute for the thesis's table of the Costa Rica margin,
/// and has the few statistics that the thesis gives of that.
class Margin {
 public:
  explicit Margin(std::uint64_t seed);

  /// A longer list starts with the shorter one.
  [[nodiscard]] std::vector<SeepSite> sites(std::size_t count) const;

  [[nodiscard]] Raster depths() const;

 private:
  [[nodiscard]] double depth_at(Point at) const;
  [[nodiscard]] SeepSite site(std::size_t number) const;

  Key key_;
  Relief ground_;
  Relief seepage_;              ///< What the signs leave unexplained, in log-odds.
  std::vector<Point> centres_;  ///< Of the clusters.
};

}  // namespace sonde
