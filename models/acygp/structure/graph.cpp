#include "sonde/models/acygp/structure/graph.h"

namespace sonde {

std::vector<AttributeSet> ancestors_in(std::vector<AttributeSet> parents) {
  // Warshall's algorithm.
  for (std::size_t via = 0; via < parents.size(); ++via) {
    for (AttributeSet& ancestors : parents) {
      if (has_member(ancestors, via)) {
        ancestors |= parents[via];
      }
    }
  }
  return parents;
}

}  // namespace sonde
