#include "sonde/planners/shortlist.h"

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <utility>

#include "sonde/sim/mission/amended_situation.h"
#include "sonde/sim/query/query_reach.h"

namespace sonde {
namespace {

/// Marks up to `count` of the moves' places, each the farthest from those before it. Without
/// positions they are evenly spaced in the list.
void mark_spread(std::span<const Move> moves, std::size_t count, const Scenario& scenario,
                 std::vector<bool>& marks) {
  const auto where = [&](const Move& move) { return scenario.coordinates[index(move.to)]; };
  const bool placed = !scenario.coordinates.empty() && std::ranges::all_of(moves, [&](auto& move) {
    return is_finite(where(move));
  });
  if (!placed || moves.size() <= count) {
    for (std::size_t i = 0; i < count && !moves.empty(); ++i) {
      marks[index(moves[i * moves.size() / count].to)] = true;
    }
    return;
  }
  std::vector<Point> points(moves.size());
  std::ranges::transform(moves, points.begin(), where);
  std::vector<double> gaps(moves.size(), std::numeric_limits<double>::infinity());
  for (std::size_t next = 0; count > 0; --count) {
    marks[index(moves[next].to)] = true;
    const Point last = points[next];
    double widest = -1;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      const Point step{points[i].x - last.x, points[i].y - last.y};
      gaps[i] = std::min(gaps[i], step.x * step.x + step.y * step.y);
      if (gaps[i] > widest) {
        widest = gaps[i];
        next = i;
      }
    }
  }
}

/// A flag for each place.
std::vector<bool> shortlisted_places(const Problem& problem, std::span<const Move> moves) {
  constexpr std::size_t count = 400;
  const QueryReach reach = reach_of(*problem.query.of, *problem.prior);
  std::vector<Move> relevant;
  std::ranges::copy_if(moves, std::back_inserter(relevant), [&](const Move& move) {
    return std::ranges::any_of(move.probes,
                               [&](const Probe& probe) { return reach.sites[index(probe.site)]; });
  });
  std::vector<bool> marks(problem.scenario->places.size());
  mark_spread(relevant, count, *problem.scenario, marks);
  if (relevant.size() < moves.size()) {
    mark_spread(moves, count / 2, *problem.scenario, marks);
  }
  return marks;
}

class ShortlistVehicle final : public Vehicle {
 public:
  /// `first` are the moves from the problem's start.
  ShortlistVehicle(const Problem& problem, std::span<const Move> first)
      : whole_(problem.scenario->vehicle), listed_(shortlisted_places(problem, first)) {
    if (const VehicleState& start = problem.scenario->start; steady() && !start.metered) {
      for (const Move& move : thinned(first, lasting_)) {
        remember(start.after(move));
      }
      remember(start);
    }
  }

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state,
                                            Arena& arena) const override {
    const auto known = state.moves_left > 0 ? known_.find(state.place) : known_.end();
    return known != known_.end() ? known->second : thinned(whole_->moves(state, arena), arena);
  }

  [[nodiscard]] Move dearest() const override { return whole_->dearest(); }
  [[nodiscard]] bool steady() const override { return whole_->steady(); }

  [[nodiscard]] std::span<const Move> thinned(std::span<const Move> moves, Arena& arena) const {
    if (moves.size() <= most_moves_compared) {
      return moves;
    }
    std::vector<Move> kept;
    std::ranges::copy_if(moves, std::back_inserter(kept),
                         [&](const Move& move) { return listed_[index(move.to)]; });
    return kept.empty() ? moves : arena.copy<Move>(kept);
  }

 private:
  void remember(const VehicleState& state) {
    const Arena::Scope scope(scratch_);
    const std::span<Move> kept = lasting_.copy(thinned(whole_->moves(state, scratch_), scratch_));
    for (Move& move : kept) {
      move.probes = lasting_.copy(move.probes);
    }
    known_[state.place] = kept;
  }

  std::shared_ptr<const Vehicle> whole_;
  std::vector<bool> listed_;
  std::unordered_map<Place, std::span<const Move>> known_;
  Arena lasting_;
  Arena scratch_;
};

/// The shortlist, with only the first moves that a situation admits.
class AdmittedShortlist final : public Vehicle {
 public:
  AdmittedShortlist(const ShortlistVehicle& shortlist, const Situation& situation, Arena& arena)
      : shortlist_(shortlist),
        state_(situation.state),
        first_(shortlist.thinned(situation.vehicle.moves(state_, arena), arena)) {}

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state,
                                            Arena& arena) const override {
    return state.hash() == state_.hash() ? first_ : shortlist_.moves(state, arena);
  }

  [[nodiscard]] Move dearest() const override { return shortlist_.dearest(); }
  [[nodiscard]] bool steady() const override { return shortlist_.steady(); }

 private:
  const ShortlistVehicle& shortlist_;
  VehicleState state_;
  std::span<const Move> first_;
};

class ShortlistPlanner final : public Planner {
 public:
  ShortlistPlanner(std::unique_ptr<Planner> planner,
                   std::shared_ptr<const ShortlistVehicle> shortlist)
      : planner_(std::move(planner)), shortlist_(std::move(shortlist)) {}

  Decision decide(const Situation& situation, Key key) override {
    const Arena::Scope scope(arena_);
    const AdmittedShortlist vehicle(*shortlist_, situation, arena_);
    return planner_->decide(amended_situation(situation, situation.query, vehicle), key);
  }

 private:
  std::unique_ptr<Planner> planner_;
  std::shared_ptr<const ShortlistVehicle> shortlist_;
  Arena arena_;
};

}  // namespace

PlannerFactory with_shortlist(const Problem& problem,
                              const std::function<PlannerFactory(const Problem&)>& make) {
  Arena arena;
  const std::span<const Move> first =
      problem.scenario->vehicle->moves(problem.scenario->start, arena);
  if (first.size() <= most_moves_compared) {
    return make(problem);
  }
  const auto shortlist = std::make_shared<const ShortlistVehicle>(problem, first);
  auto scenario = std::make_shared<Scenario>(*problem.scenario);
  scenario->vehicle = shortlist;
  Problem shortened = problem;
  shortened.scenario = std::move(scenario);
  return [shortlist, factory = make(shortened)] {
    return std::make_unique<ShortlistPlanner>(factory(), shortlist);
  };
}

}  // namespace sonde
