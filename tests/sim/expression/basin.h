#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/sim/query/expression/compile.h"

namespace sonde::testing {

/// Seven sites with every sort of attribute and known column, and two scenario functions.
///
///     site          a    b     c    d     12    f g   é
///     depth         100  600   700  500   900   600   0.1
///     slope         2    -     -1   0.5   -     3     2
///     rocky         1    0     1    1     0     0     1
///     habitat       sand reef  -    sand  mud   reef  sand
///     area, if any  1    2     0.5  0     4     1     3
struct Basin {
  static constexpr Attribute seep{0};
  static constexpr Attribute mound{1};
  static constexpr Attribute t{2};
  static constexpr Attribute u{3};

  explicit Basin(bool with_areas = false);

  [[nodiscard]] std::shared_ptr<const QueryFunction> compile(std::string_view text) const;

  /// Real values are quarters from -2 to 2, so ties and zeros are common.
  [[nodiscard]] StoredBank draw(std::size_t worlds, RandomStream& random) const;

  /// About half of the sites, in any order.
  [[nodiscard]] std::vector<Site> route(RandomStream& random) const;

  Domain domain;
  /// seen(site): whether it is visited and has a seep. ground(site): "mound" or "mud".
  std::vector<ScenarioFunction> functions;
};

}  // namespace sonde::testing
