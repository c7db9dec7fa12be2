#pragma once

#include "sonde/sim/query/expression/program.h"

namespace sonde {

struct LoopRequest {
  Slot value = 0;
  Slot mask = 0;
  std::size_t first = 0;  ///< The sites are `count` in a row.
  std::size_t count = 0;
  bool ignores_zeros = false;  ///< Whether a site whose value is 0 may as well be left out.
};

/// Finds the loop's steps, and the sites that known columns and `visited` do not rule out.
[[nodiscard]] SiteLoop plan_loop(const Program& program, const LoopRequest& request);

}  // namespace sonde
