#include "sonde/live/detours.h"

#include <fmt/core.h>

#include <algorithm>

namespace sonde {
namespace {

/// Those of a move to the place from anywhere, if such moves all read the place's own site.
std::span<const Probe> probes_on_reaching(const Scenario& scenario, VehicleState state, Place to,
                                          Arena& arena) {
  const std::optional<std::uint32_t> site = scenario.domain->sites.find(scenario.places[index(to)]);
  Arena scratch;
  for (std::uint32_t from = 0; site && from < scenario.places.size(); ++from) {
    const Arena::Scope scope(scratch);
    state.place = Place{from};
    if (const Move* move = move_among(unlimited_moves(scenario, state, scratch), to)) {
      const std::span<Probe> kept = arena.take<Probe>(move->probes.size());
      const auto own = [&](const Probe& probe) { return probe.site == Site{*site}; };
      return {kept.begin(), std::ranges::copy_if(move->probes, kept.begin(), own).out};
    }
  }
  return {};
}

/// How many of the longest move would span the two places, and at least 1.
double lengths_between(const Scenario& scenario, Place from, Place to, double longest) {
  const Domain& domain = *scenario.domain;
  const auto position = [&](Place place) -> std::optional<Point> {
    const std::optional<std::uint32_t> site = domain.sites.find(scenario.places[index(place)]);
    if (site && *site < domain.positions.size()) {
      return domain.positions[*site];
    }
    const bool plane = !scenario.geographic && index(place) < scenario.coordinates.size();
    return plane ? std::optional(scenario.coordinates[index(place)]) : std::nullopt;
  };
  const std::optional<Point> start = position(from);
  const std::optional<Point> end = position(to);
  return start && end && longest > 0 ? std::max(1.0, distance(*start, *end) / longest) : 1;
}

MadeMove guessed_move(const Scenario& scenario, const VehicleState& state, Place to,
                      std::optional<double> risk, Arena& arena) {
  const Move dearest = scenario.vehicle->dearest();
  const double lengths = lengths_between(scenario, state.place, to, dearest.distance_m);
  const bool stayed = to == state.place;
  MadeMove made{.move = {.to = to,
                         .condition = state.condition,
                         .duration_s = lengths * dearest.duration_s,
                         .energy_j = lengths * dearest.energy_j,
                         .distance_m = stayed ? 0 : lengths * dearest.distance_m,
                         .risk = risk.value_or(std::min(lengths * dearest.risk, 1.0)),
                         .probes = probes_on_reaching(scenario, state, to, arena)},
                .fault =
                    "is not one that the study's vehicle can make. Its cost is not known, and is "
                    "booked as the dearest move's, or more if it is longer",
                .off_study = true,
                .risk_known = risk || dearest.risk == 0};
  if (!made.risk_known) {
    made.fault += fmt::format(
        ". Nor is its risk: {:.3g} is booked, and it may be more. To book your own figure, give "
        "the move a `risk`",
        made.move.risk);
  } else if (made.move.risk > 0) {
    made.fault += fmt::format(". Your figure for its risk, {:.3g}, is booked", made.move.risk);
  }
  return made;
}

}  // namespace

const Move* move_among(std::span<const Move> moves, Place to) {
  const auto move = std::ranges::find(moves, to, &Move::to);
  return move == moves.end() ? nullptr : &*move;
}

std::span<const Move> unlimited_moves(const Scenario& scenario, VehicleState state, Arena& arena) {
  state.moves_left = std::max(state.moves_left, 1U);
  return scenario.vehicle->unrationed().moves(state, arena);
}

MadeMove move_made(const Scenario& scenario, const VehicleState& state, Place to,
                   std::optional<double> risk, Arena& arena) {
  if (const Move* move = move_among(scenario.vehicle->moves(state, arena), to)) {
    return {.move = *move};
  }
  if (const Move* move = move_among(unlimited_moves(scenario, state, arena), to)) {
    return {.move = *move,
            .fault = state.moves_left == 0 ? "came after the last that the study allows"
                     : scenario.home       ? "left no way to the base within the moves and budgets"
                                           : "went over a budget of the mission"};
  }
  return guessed_move(scenario, state, to, risk, arena);
}

}  // namespace sonde
