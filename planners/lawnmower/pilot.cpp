#include "sonde/planners/lawnmower/pilot.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

namespace sonde {
namespace {

/// A search leaves no more places once it has looked at this many moves, and ten for each place.
constexpr std::uint64_t most_moves_a_search = 200'000;

/// A place is left in at most this many conditions, so that a way can wait there, as for a charge.
constexpr std::size_t most_conditions_a_place = 6;

}  // namespace

Pilot::Pilot(const Problem& problem, double max_risk)
    : scenario_(problem.scenario),
      gate_(gate_of(problem)),
      most_reward_(gate_ && gate_->heeds_reward() ? problem.risk->bound.rewards.back() : 0),
      max_risk_(max_risk),
      dearest_(scenario_->vehicle->dearest()),
      reader_(scenario_->domain->sites.size()) {}

/// The credit at the end of the mission, if it keeps growing as it has.
double Pilot::reward_in_prospect(const VehicleState& state, double credit) const {
  const double moves = scenario_->start.moves_left;
  return credit > 0 && state.moves_left < moves ? credit * moves / (moves - state.moves_left)
                                                : most_reward_;
}

/// In moves. One as risky as any may be is worth a detour of ten.
double Pilot::toll(const Move& move, const std::vector<bool>& taken) const {
  const auto share = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
  const auto repeats = std::ranges::count_if(
      move.probes, [&](const Probe& probe) { return taken[index(probe.site)]; });
  return 1 + 10 * share(move.risk, max_risk_) +
         0.2 * share(static_cast<double>(repeats), static_cast<double>(move.probes.size())) +
         0.1 * share(move.distance_m, dearest_.distance_m) +
         0.1 * share(move.duration_s, dearest_.duration_s);
}

bool Pilot::is_open(const VehicleState& state) const {
  const auto conditions = left_in_.find(state.place);
  return conditions == left_in_.end() ||
         (conditions->second.size() < most_conditions_a_place &&
          std::ranges::count(conditions->second, state.condition) == 0);
}

bool Pilot::worth_trying(const VehicleState& after, const Move& move, double reward) const {
  const auto is_new = [&](const Probe& probe) { return !reaches(probe.site); };
  return move.risk <= max_risk_ && (!gate_ || gate_->allows(after.risk, reward)) &&
         (is_open(after) || std::ranges::any_of(move.probes, is_new));
}

void Pilot::note_readings(std::uint32_t step) {
  for (const Probe& probe : step == 0 ? std::span<const Probe>() : steps_[step].move->probes) {
    if (!reaches(probe.site)) {
      reader_[index(probe.site)] = step;
      found_.push_back(probe.site);
    }
  }
}

void Pilot::search(const Vehicle& vehicle, const VehicleState& from, double credit,
                   std::optional<Site> wanted, const std::vector<bool>& taken) {
  for (const Site site : std::exchange(found_, {})) {
    reader_[index(site)] = 0;
  }
  left_in_.clear();
  arena_ = Arena();
  steps_ = {{.state = from}};
  const double reward = reward_in_prospect(from, credit);
  const std::uint64_t most_work = work_ + most_moves_a_search + 10 * scenario_->places.size();
  const auto is_wanted = [&](const Probe& probe) { return probe.site == wanted; };

  using Entry = std::pair<double, std::uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  queue.emplace(0, 0);
  double to_beat = std::numeric_limits<double>::infinity();  // The cost of reading `wanted`.
  while (!queue.empty() && found_.size() < reader_.size() && !(wanted && reaches(*wanted))) {
    const auto [cost, at] = queue.top();
    queue.pop();
    note_readings(at);
    const VehicleState state = steps_[at].state;
    if (cost + 1 > to_beat || work_ > most_work || !is_open(state)) {
      continue;
    }
    left_in_[state.place].push_back(state.condition);
    for (const Move& move : vehicle.moves(state, arena_)) {
      ++work_;
      if (const VehicleState after = state.after(move); worth_trying(after, move, reward)) {
        const double total = cost + toll(move, taken);
        queue.emplace(total, static_cast<std::uint32_t>(steps_.size()));
        steps_.push_back({after, &move, at});
        if (std::ranges::any_of(move.probes, is_wanted)) {
          to_beat = std::min(to_beat, total);
        }
      }
    }
  }
}

std::vector<Move> Pilot::way_to(Site site) const {
  std::vector<Move> way;
  for (std::uint32_t at = reader_[index(site)]; at != 0; at = steps_[at].before) {
    way.push_back(*steps_[at].move);
  }
  std::ranges::reverse(way);
  return way;
}

}  // namespace sonde
