#include "sonde/planners/adaptive/route_polish.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace sonde {
namespace {

/// A change is kept if it falls short of the best route by less than this share of the mean
/// shortfall, so that the search can leave a route that no one change improves.
constexpr double wander_share = 0.15;

/// Makes the moves from `first` up to `end` at random. The others go to the next places of `old`,
/// which starts `skipped` places further on after them, or at random if they cannot.
struct RouteChange {
  std::span<const Place> old;
  std::size_t first = 0;
  std::size_t end = 0;
  std::ptrdiff_t skipped = 0;

  const Move& pick(std::size_t step, std::span<const Move> moves, RandomStream& random) const {
    const std::size_t at = step < end ? step : step + static_cast<std::size_t>(skipped);
    const bool follows = (step < first || step >= end) && at < old.size();
    const auto move = follows ? std::ranges::find(moves, old[at], &Move::to) : moves.end();
    return move != moves.end() ? *move : moves[random.below(moves.size())];
  }
};

}  // namespace

ValuedRoute polish_route(std::span<const std::vector<Place>> seeds,
                         const std::function<double(const MovePicker&)>& value, Budget& budget,
                         Key key) {
  RandomStream random(key);
  ValuedRoute best{.value = -std::numeric_limits<double>::infinity()};
  ValuedRoute held = best;  // The one that is changed next.
  double shortfall = 0;     // Of the routes tried from the best, summed.
  double tried = 0;
  const auto offer = [&](const RouteChange& change) {
    ValuedRoute route;
    route.value = value([&](std::span<const Move> moves) -> const Move& {
      const Move& move = change.pick(route.places.size(), moves, random);
      route.places.push_back(move.to);
      return move;
    });
    const bool better = route.value - 1e-9 * std::abs(route.value) > best.value;
    if (better) {
      best = route;
    }
    shortfall += best.value - route.value;
    ++tried;
    if (better || best.value - route.value < wander_share * shortfall / tried) {
      held = std::move(route);
    }
    return better;
  };
  for (const std::vector<Place>& seed : seeds) {
    offer({.old = seed});
  }

  const std::size_t length = best.places.size();
  for (std::size_t stalled = 0; stalled < 500 * length && budget.spend(); ++stalled) {
    // Replace a move, put one in, leave one out, or draw all the rest again.
    const std::size_t first = random.below(held.places.size());
    const std::size_t kind = random.below(6);
    const std::size_t end = kind == 5 ? held.places.size() : kind == 4 ? first : first + 1;
    const std::ptrdiff_t skipped = kind == 4 ? 1 : kind == 3 ? -1 : 0;
    if (offer({held.places, first, end, skipped})) {
      stalled = 0;
    }
  }
  return best;
}

}  // namespace sonde
