#pragma once

#include <cstddef>

#include "sonde/models/acygp/structure/graph.h"

namespace sonde {

/// Where a table of all the subsets of `whole` keeps the part of `set` that lies in `whole`.
[[nodiscard]] constexpr std::size_t subset_index(AttributeSet set, AttributeSet whole) {
  std::size_t index = 0;
  for (const std::size_t member : Members{set & whole}) {
    index |= std::size_t{1} << size_of(whole & (set_of(member) - 1));
  }
  return index;
}

/// Calls `visit` with each subset of `whole`, in the order of subset_index().
template <class Visit>
void for_each_subset(AttributeSet whole, Visit&& visit) {
  AttributeSet subset = 0;
  do {
    visit(subset);
    subset = (subset - whole) & whole;
  } while (subset != 0);
}

}  // namespace sonde
