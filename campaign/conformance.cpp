#include "sonde/campaign/conformance.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <future>
#include <ostream>
#include <stdexcept>
#include <tuple>

#include "sonde/campaign/study.h"
#include "sonde/core/scratch_folder.h"
#include "sonde/sim/risk/risk_gate.h"
#include "sonde/store/write_file.h"

namespace sonde {
namespace {

constexpr std::uint64_t conformance_trials = 2;

void demand(bool holds, std::string_view otherwise) {
  if (!holds) {
    throw std::runtime_error(std::string(otherwise));
  }
}

bool declares(std::span<const Option> options, std::string_view name) {
  return std::ranges::count(options, name, &Option::name) > 0;
}

/// The overrides that leave a starter with this one planner, and make it quick.
std::vector<std::string> cut_down(const ScenarioKind& scenario, const PlannerKind& planner) {
  std::vector<std::string> overrides{"sweep={}",
                                     fmt::format("planner={{kind = '{}'}}", planner.name)};
  if (declares(scenario.options, "moves")) {
    overrides.emplace_back("scenario.moves=3");
  }
  for (const auto& [name, value] : {std::pair("rollouts", 30), std::pair("worlds", 64)}) {
    if (declares(planner.options, name)) {
      overrides.push_back(fmt::format("planner.0.{}={}", name, value));
    }
  }
  return overrides;
}

/// Follows the moves on the vehicle itself. A bound is checked at the most reward that it heeds.
void check_moves(const Problem& problem, const Trial& trial, bool flown_as_given) {
  Arena arena;
  VehicleState state = problem.scenario->start;
  for (const MoveRecord& record : trial.moves) {
    const std::span<const Move> moves = problem.scenario->vehicle->moves(state, arena);
    const auto move = std::ranges::find(moves, record.to, &Move::to);
    demand(record.from == state.place && move != moves.end() && move->risk == record.risk,
           "a move is not one that the vehicle has");
    state = state.after(*move);
  }
  if (const std::optional<RiskGate> gate = gate_of(problem); gate && !flown_as_given) {
    demand(gate->allows(state.risk, problem.risk->bound.rewards.back()),
           "a mission takes more risk than the bound allows");
  }
}

void check_trial(const Problem& problem, const Trial& trial, bool flown_as_given) {
  demand(trial.ending != Ending::error, "a mission ends in an error: " + trial.error);
  const auto finite = [](const std::optional<double>& score) {
    return score && std::isfinite(*score);
  };
  demand(finite(trial.score) && finite(trial.start_score) &&
             std::ranges::all_of(trial.moves, finite, &MoveRecord::score),
         "a score is missing or not finite");
  check_moves(problem, trial, flown_as_given);
}

bool same_mission(const Trial& a, const Trial& b) {
  const auto move = [](const MoveRecord& one) {
    return std::tie(one.to, one.time_s, one.expected);
  };
  const auto reading = [](const ReadingRecord& one) {
    return std::tie(one.reading.probe, one.reading.value);
  };
  return a.ending == b.ending && a.score == b.score && a.answer == b.answer &&
         std::ranges::equal(a.moves, b.moves, {}, move, move) &&
         std::ranges::equal(a.readings, b.readings, {}, reading, reading);
}

/// Returns the first trial's true world, as bits so that gaps compare equal.
std::vector<std::uint32_t> check_planner(const Study& study) {
  const Case& only = study.cases.front();
  const PlannerFactory& make = only.planners.front().make;
  const auto play = [&](std::uint64_t trial, std::uint32_t stride) {
    return only.simulator.run(make,
                              {.seed = study.seed, .trial = trial, .snapshot_stride = stride});
  };
  // First all at once, while whatever they share is still to be worked out; then one by one.
  std::vector<std::future<Trial>> racing;
  for (std::uint64_t trial = 0; trial < conformance_trials; ++trial) {
    racing.push_back(std::async(std::launch::async, play, trial, 0));
  }
  std::vector<Trial> raced;
  for (std::future<Trial>& trial : racing) {
    raced.push_back(trial.get());
    check_trial(only.simulator.problem(), raced.back(), make()->flown_as_given());
  }
  std::vector<std::uint32_t> truth;
  for (std::uint64_t trial = conformance_trials; trial-- > 0;) {
    const Trial again = play(trial, trial == 0 ? 1000 : 0);
    demand(same_mission(again, raced[trial]), "a mission differs when it is run again");
    std::ranges::transform(again.truth, std::back_inserter(truth),
                           [](float value) { return std::bit_cast<std::uint32_t>(value); });
  }
  return truth;
}

void check_scenario(const Registry& registry, const ScenarioKind& scenario, Conformance& found) {
  const ScratchFolder folder;
  for (const StarterFile& file : scenario.starter_files) {
    write_file(folder.path() / file.name, [&](std::ostream& out) { out << file.text; });
  }
  std::optional<std::vector<std::uint32_t>> first_truth;
  std::string refusal = "there are no planners";
  const std::size_t pairs_before = found.pairs;
  for (const PlannerKind& planner : registry.planners.all()) {
    std::optional<Study> study;
    try {
      study = parse_study(scenario.starter, "study.toml", folder.path(), registry,
                          cut_down(scenario, planner));
      ++found.pairs;
      const std::vector<std::uint32_t> truth = check_planner(*study);
      first_truth = first_truth.value_or(truth);
      demand(truth == first_truth, "it meets another world than the first planner does");
    } catch (const std::exception& error) {
      const bool refused = !study && dynamic_cast<const InputError*>(&error) != nullptr;
      (refused ? found.refusals : found.faults)
          .push_back({scenario.name, planner.name, error.what()});
      refusal = error.what();
    }
    if (study && found.pairs == pairs_before + 1) {
      map_of(*study->cases.front().simulator.problem().scenario).check();
    }
  }
  demand(found.pairs > pairs_before, "its starter loads with no planner: " + refusal);
}

}  // namespace

Conformance check_conformance(const Registry& registry) {
  Conformance found;
  for (const ScenarioKind& scenario : registry.scenarios.all()) {
    try {
      check_scenario(registry, scenario, found);
    } catch (const std::exception& error) {
      found.faults.push_back({.scenario = scenario.name, .cause = error.what()});
    }
  }
  return found;
}

}  // namespace sonde
