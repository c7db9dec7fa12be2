#include "sonde/sim/risk/safest_finish.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace sonde {
namespace {

using Step = SafestFinish::Step;

/// By dynamic programming. Empty if too many moves are within reach.
HashMap<Step> best_finishes(const Vehicle& vehicle, const VehicleState& start) {
  constexpr std::size_t most_moves = 250'000;
  HashMap<Step> steps;
  std::vector<VehicleState> states{start};
  Arena arena;
  for (std::size_t next = 0, moves = 0; next < states.size(); ++next) {
    const Arena::Scope scope(arena);
    const VehicleState state = states[next];
    for (const Move& move : vehicle.moves(state, arena)) {
      if (++moves > most_moves) {
        return {};
      }
      if (const VehicleState after = state.after(move); steps.find(after.hash()) == nullptr) {
        steps[after.hash()] = {};
        states.push_back(after);
      }
    }
  }
  for (std::size_t at = states.size(); at-- > 0;) {
    const Arena::Scope scope(arena);
    const VehicleState& state = states[at];
    const auto risk = [&](const Move& move) {
      return move.risk + steps.find(state.after(move).hash())->risk;
    };
    if (const std::span<const Move> moves = vehicle.moves(state, arena); !moves.empty()) {
      const Move& safest = *std::ranges::min_element(moves, {}, risk);
      steps[state.hash()] = {risk(safest), safest.to};
    }
  }
  return steps;
}

}  // namespace

SafestFinish::SafestFinish(std::shared_ptr<const Vehicle> vehicle, const VehicleState& start)
    : vehicle_(std::move(vehicle)),
      best_(std::make_shared<const HashMap<Step>>(best_finishes(*vehicle_, start))) {}

const Step* SafestFinish::find(const VehicleState& state) const {
  const Step* best = best_->find(state.hash());
  return best != nullptr ? best : greedy_.find(state.hash());
}

Step SafestFinish::from(const VehicleState& state, Arena& scratch) {
  std::vector<std::pair<std::uint64_t, Step>> walked;
  VehicleState at = state;
  while (find(at) == nullptr) {
    const Arena::Scope scope(scratch);
    const std::span<const Move> moves = vehicle_->moves(at, scratch);
    if (moves.empty()) {
      greedy_[at.hash()] = {};
    } else {
      const Move& safest = *std::ranges::min_element(moves, {}, &Move::risk);
      walked.emplace_back(at.hash(), Step{safest.risk, safest.to});
      at = at.after(safest);
    }
  }
  Step step = *find(at);
  for (; !walked.empty(); walked.pop_back()) {
    const auto& [key, first] = walked.back();
    step = greedy_[key] = {first.risk + step.risk, first.next};
  }
  return step;
}

const Move* SafestFinish::move_from(const VehicleState& state, Arena& arena) {
  const std::span<const Move> moves = vehicle_->moves(state, arena);
  return moves.empty() ? nullptr : &*std::ranges::find(moves, from(state, arena).next, &Move::to);
}

}  // namespace sonde
