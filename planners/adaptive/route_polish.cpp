#include "sonde/planners/adaptive/route_polish.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace sonde {
namespace {

/// Makes the moves from `first` up to `end` at random. The others go to the next places of `old`,
/// which starts `skipped` places further on after them, or at random if they cannot.
std::vector<Place> vary(const Vehicle& vehicle, VehicleState state, std::span<const Place> old,
                        std::size_t first, std::size_t end, std::ptrdiff_t skipped,
                        RandomStream& random, Arena& arena) {
  std::vector<Place> route;
  while (true) {
    const Arena::Scope scope(arena);
    const std::span<const Move> moves = vehicle.moves(state, arena);
    if (moves.empty()) {
      return route;
    }
    const std::size_t step = route.size();
    const std::size_t at = step < end ? step : step + static_cast<std::size_t>(skipped);
    const bool follows = (step < first || step >= end) && at < old.size();
    auto move = follows ? std::ranges::find(moves, old[at], &Move::to) : moves.end();
    if (move == moves.end()) {
      move = moves.begin() + static_cast<std::ptrdiff_t>(random.below(moves.size()));
    }
    state = state.after(*move);
    route.push_back(move->to);
  }
}

}  // namespace

ValuedRoute polish_route(const Vehicle& vehicle, const VehicleState& start,
                         std::span<const std::vector<Place>> seeds,
                         const std::function<double(std::span<const Place>)>& value, Budget& budget,
                         Key key) {
  RandomStream random(key);
  Arena arena;
  ValuedRoute best{.value = -std::numeric_limits<double>::infinity()};
  const auto offer = [&](std::vector<Place> route) {
    const double worth = value(route);
    const bool better = worth - 1e-9 * std::abs(worth) > best.value;
    if (better) {
      best = {std::move(route), worth};
    }
    return better;
  };
  for (const std::vector<Place>& seed : seeds) {
    offer(vary(vehicle, start, seed, 0, 0, 0, random, arena));
  }

  const std::size_t length = best.places.size();
  for (std::size_t stalled = 0; stalled < 500 * length && budget.spend(); ++stalled) {
    // Replace a move, put one in, leave one out, or draw all the rest again.
    const std::size_t first = random.below(length);
    const std::size_t kind = random.below(6);
    const std::size_t end = kind == 5 ? length : kind == 4 ? first : first + 1;
    const std::ptrdiff_t skipped = kind == 4 ? 1 : kind == 3 ? -1 : 0;
    if (offer(vary(vehicle, start, best.places, first, end, skipped, random, arena))) {
      stalled = 0;
    }
  }
  return best;
}

}  // namespace sonde
