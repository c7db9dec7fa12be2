#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sonde/live/live_mission.h"
#include "sonde/sim/query/route_score.h"
#include "sonde/sim/registry.h"

namespace sonde {

/// A fixed route, to be flown whatever it reads.
struct Batch {
  struct Stop {
    Place place{};
    RouteScore score;  ///< Expected once the vehicle has got here, on worlds that chose nothing.
    double risk = 0;   ///< Summed over the mission's moves up to here, those before the batch too.
    double distance_m = 0;  ///< Likewise.
  };

  std::vector<Stop> stops;      ///< Where the vehicle is now, and then one for each dive.
  std::vector<Place> way_home;  ///< What follows, if the mission has a base.
  double final_risk = 0;        ///< Summed to the end of that way.
  std::uint32_t asked = 0;      ///< There are fewer dives if budgets or the bound leave no more.
  std::string earlier_query;    ///< See earlier_query_words().
  std::vector<std::string> warnings;

  /// After the present place.
  [[nodiscard]] std::vector<Place> route() const;
};

/// The best route of so many moves that the registry's `qdas` and `greedy` find. A query's `until`
/// and `best_share` play no part. Throws InputError if the vehicle has fewer moves left.
[[nodiscard]] Batch choose_batch(LiveMission& mission, std::size_t vehicle, std::uint32_t dives,
                                 const Registry& registry);

/// For people, and as one line of JSON. `problem` is the one that it was chosen for.
[[nodiscard]] std::string batch_text(const Batch& batch, const Problem& problem);
[[nodiscard]] std::string batch_json(const Batch& batch, const Problem& problem);

}  // namespace sonde
