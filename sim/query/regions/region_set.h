#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sonde/sim/query/function.h"

namespace sonde {

/// Parts of a map, each of which matches a pattern or does not. They may overlap.
struct RegionSet {
  struct Member {
    std::vector<Site> sites;
    /// A flag or a number. In the worlds that it is given, site i stands for `sites[i]`.
    std::shared_ptr<const QueryFunction> pattern;
  };

  std::vector<Member> members;
  double above = 0;       ///< A number matches if it is greater.
  double confidence = 0;  ///< A region is flagged for good once its chance of matching is greater.

  /// Whether the region matches in each of these worlds of the whole map.
  [[nodiscard]] Bits matches(std::size_t region, const Bank& bank, Arena& arena) const;

  /// The same in worlds that hold only its own sites.
  [[nodiscard]] Bits matches_within(std::size_t region, const Bank& window, Arena& arena) const;
};

/// How many of the first flags are set.
[[nodiscard]] std::size_t count_first(std::size_t flags, Bits bits);

/// A function of a scenario's regions. Planners learn the regions through it.
class RegionFunction : public QueryFunction {
 public:
  [[nodiscard]] virtual std::shared_ptr<const RegionSet> regions() const = 0;
};

/// Those of the first RegionFunction that takes no arguments. Null if there is none.
[[nodiscard]] std::shared_ptr<const RegionSet> regions_among(
    std::span<const ScenarioFunction> functions);

}  // namespace sonde
