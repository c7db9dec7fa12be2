#include "sonde/models/acygp/structure/search.h"

#include <fmt/format.h>

#include <algorithm>

#include "sonde/models/acygp/structure/exact_search.h"
#include "sonde/models/acygp/structure/fitted_families.h"
#include "sonde/models/acygp/structure/tabu_search.h"

namespace sonde {

std::size_t search_width(const Constraints& constraints) {
  std::size_t width = 0;
  for (const AttributeSet group : constraints.groups()) {
    width = std::max(width, size_of(group));
    for (const std::size_t child : Members{group}) {
      width = std::max(width, size_of(constraints.optional(child)) + 1);
    }
  }
  return width;
}

SearchResult search_structures(const Constraints& constraints, FamilyScorer& scorer,
                               const SearchOptions& options) {
  const std::size_t width = search_width(constraints);
  const bool exact = options.method == SearchMethod::automatic
                         ? width <= widest_automatic_search
                         : options.method != SearchMethod::tabu;
  if (exact && width > widest_exact_search) {
    throw InputError(fmt::format(
        "an exact search can take {} attributes that may depend on one another, and here there "
        "are {}; use tabu search, or forbid some edges",
        widest_exact_search, width));
  }
  FittedFamilies families(scorer, constraints.attributes(), options.interrupt);
  SearchResult result{
      .structures = (exact ? exact_search : tabu_search)(constraints, families, options),
      .optimal = exact};
  result.families_fitted = families.count();
  return result;
}

}  // namespace sonde
