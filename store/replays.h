#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/store/leg_cursor.h"

namespace sonde {

/// What the tables hold of one mission whose beliefs were kept.
struct StoredReplay {
  struct Taken {
    std::int64_t step = 0;
    std::string site;
    std::string attribute;
    double value = 0;
  };

  /// The rows of `replays` for one attribute at one step: one for each site, in order.
  struct Rows {
    std::int64_t step = 0;
    std::string attribute;
    Block block;
  };

  std::size_t planner = 0;
  std::size_t case_index = 0;
  std::int64_t trial = 0;
  std::string ending;
  Point start;  ///< Of the first vehicle.
  std::vector<StoredLeg> legs;
  std::vector<double> scores;  ///< By step, from 0.
  std::vector<Taken> readings;
  std::vector<Rows> beliefs;  ///< By step, and then attribute.
};

/// Calls `visit` for each in the order of the missions, while it returns true. `sites` has their
/// number in each case. Damage throws InputError.
void for_each_replay(const ResultsReader& results, const std::vector<std::size_t>& sites,
                     const std::function<bool(StoredReplay)>& visit);

}  // namespace sonde
