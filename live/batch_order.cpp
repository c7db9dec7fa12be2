#include "sonde/live/batch_order.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

namespace sonde {
namespace {

bool makes_dive(const Move& move, const BatchDive& dive) {
  return move.to == dive.end.place && std::ranges::equal(move.probes, dive.probes);
}

/// A row and a column for the start, and then for each dive. Infinite where no move leads.
using TransitTable = std::vector<std::vector<double>>;

TransitTable transits_among(const Vehicle& vehicle, VehicleState state,
                            std::span<const BatchDive> dives) {
  std::multimap<Place, std::size_t> dives_at;
  for (std::size_t at = 0; at < dives.size(); ++at) {
    dives_at.emplace(dives[at].end.place, at);
  }
  const std::size_t stops = dives.size() + 1;
  TransitTable transits(stops, std::vector(stops, std::numeric_limits<double>::infinity()));
  Arena arena;
  for (std::size_t from = 0; from < stops; ++from) {
    const Arena::Scope scope(arena);
    state.place = from == 0 ? state.place : dives[from - 1].end.place;
    for (const Move& move : vehicle.unrationed().moves(state, arena)) {
      for (auto [to, end] = dives_at.equal_range(move.to); to != end; ++to) {
        if (makes_dive(move, dives[to->second])) {
          transits[from][to->second + 1] = move.distance_m;
        }
      }
    }
  }
  return transits;
}

/// Reverses the run from `first`, and ending before `end`, that first shortens the order (2-opt).
bool reverse_a_run(const TransitTable& transits, std::vector<std::size_t>& order, std::size_t first,
                   std::size_t end) {
  const auto leg = [&](std::size_t from, std::size_t to) {
    return to < order.size() ? transits[order[from]][order[to]] : 0;
  };
  double forward = 0;
  double backward = 0;
  for (std::size_t last = first + 1; last < end; ++last) {
    forward += leg(last - 1, last);
    backward += leg(last, last - 1);
    if (leg(first - 1, last) + backward + leg(first, last + 1) <
        (leg(first - 1, first) + forward + leg(last, last + 1)) * (1 - 1e-9)) {
      std::ranges::reverse(std::span(order).subspan(first, last + 1 - first));
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::vector<BatchDive>> shorter_order(const Vehicle& vehicle,
                                                    const VehicleState& start,
                                                    std::span<const BatchDive> dives,
                                                    bool keep_last) {
  constexpr std::size_t most_dives = 1000;
  if (dives.size() < 2 || dives.size() > most_dives) {
    return std::nullopt;
  }
  const TransitTable transits = transits_among(vehicle, start, dives);
  std::vector<std::size_t> order(transits.size());
  std::iota(order.begin(), order.end(), 0);
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t first = 1; first < order.size(); ++first) {
      changed |= reverse_a_run(transits, order, first, order.size() - (keep_last ? 1 : 0));
    }
  }

  // The table knows nothing of budgets, nor of moves that open and close.
  std::vector<BatchDive> flown;
  VehicleState state = start;
  Arena arena;
  for (const std::size_t stop : std::span(order).subspan(1)) {
    const Arena::Scope scope(arena);
    const BatchDive& dive = dives[stop - 1];
    const std::span<const Move> moves = vehicle.moves(state, arena);
    const auto move =
        std::ranges::find_if(moves, [&](const Move& one) { return makes_dive(one, dive); });
    if (move == moves.end()) {
      return std::nullopt;
    }
    state = state.after(*move);
    flown.push_back({state, dive.probes});
  }
  const VehicleState& old = dives.back().end;
  constexpr double rounding = 1 + 1e-12;
  const bool better = state.distance_m < old.distance_m && state.time_s <= old.time_s * rounding &&
                      state.energy_j <= old.energy_j * rounding;
  return better ? std::optional(std::move(flown)) : std::nullopt;
}

}  // namespace sonde
