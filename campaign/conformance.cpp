#include "sonde/campaign/conformance.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <future>
#include <ostream>
#include <set>
#include <tuple>

#include "sonde/campaign/conformance_pieces.h"
#include "sonde/campaign/study.h"
#include "sonde/core/scratch_folder.h"
#include "sonde/sim/risk/risk_gate.h"
#include "sonde/store/write_file.h"

namespace sonde {
namespace {

constexpr std::uint64_t conformance_trials = 2;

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
  const auto metric = [](const auto& one) { return std::bit_cast<std::uint64_t>(one.second); };
  return std::ranges::equal(a.metrics, b.metrics, {}, metric, metric) && a.ending == b.ending &&
         a.score == b.score && a.answer == b.answer &&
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

template <class Kind>
bool is_new(const Kind& kind, const Catalogue<Kind>& trusted) {
  return std::ranges::count(trusted.all(), kind.name, &Kind::name) == 0;
}

/// Tries pieces on one scenario's starter.
class StarterCheck {
 public:
  StarterCheck(const Registry& registry, const ScenarioKind& scenario, Conformance& found,
               std::set<std::string>& tried)
      : registry_(registry), scenario_(scenario), found_(found), tried_(tried) {
    for (const StarterFile& file : scenario.starter_files) {
      write_file(folder_.path() / file.name, [&](std::ostream& out) { out << file.text; });
    }
  }

  void planners(const Registry& trusted) {
    const bool all = is_new(scenario_, trusted.scenarios);
    const std::size_t pairs_before = found_.pairs;
    std::optional<std::vector<std::uint32_t>> first_truth;
    std::optional<Problem> problem;
    for (const PlannerKind& planner : registry_.planners.all()) {
      if (all || is_new(planner, trusted.planners)) {
        attempt(planner.name, [&] {
          const Study study = load(planner);
          problem = problem.value_or(study.cases.front().simulator.problem());
          const std::vector<std::uint32_t> truth = check_planner(study);
          first_truth = first_truth.value_or(truth);
          demand(truth == first_truth, "it meets another world than the first planner does");
        });
      }
    }
    if (all) {
      demand(found_.pairs > pairs_before, "its starter loads with no planner: " + refusal_);
    }
    if (all && problem) {
      map_of(*problem->scenario).check();
    }
  }

  void other_pieces(const Registry& trusted) {
    for (const ModelKind& model : registry_.models.all()) {
      if (is_new(model, trusted.models)) {
        attempt("model " + model.name, [&] { check_model(model); });
      }
    }
    for (const FunctionKind& function : registry_.functions.all()) {
      if (is_new(function, trusted.functions)) {
        attempt("function " + function.name,
                [&] { check_function(function, plain().cases.front().simulator.problem()); });
      }
    }
    if (registry_.metrics.all().size() > trusted.metrics.all().size()) {
      const Study& study = plain();  // A metric may refuse no study.
      attempt("metrics", [&] { check_planner(study); });
    }
  }

 private:
  Study load(const PlannerKind& planner, const std::vector<std::string>& more = {}) {
    std::vector<std::string> overrides = cut_down(scenario_, planner);
    overrides.insert(overrides.end(), more.begin(), more.end());
    return parse_study(scenario_.starter, "study.toml", folder_.path(), registry_, overrides);
  }

  const Study& plain() {
    if (!plain_) {
      plain_ = load(registry_.planners.find(default_planner));
    }
    return *plain_;
  }

  void check_model(const ModelKind& model) {
    const Study study = load(registry_.planners.find(default_planner),
                             {fmt::format("model={{kind = {}}}", spell(model.name))});
    const Case& only = study.cases.front();
    const Trial trial = only.simulator.run(only.planners.front().make, {.seed = study.seed});
    std::vector<Reading> readings;
    std::ranges::transform(trial.readings, std::back_inserter(readings), &ReadingRecord::reading);
    std::erase_if(readings, [](const Reading& reading) { return reading.probe.sum != nullptr; });
    check_belief(*only.simulator.problem().prior, readings);
    check_planner(study);
  }

  /// A mission records what it throws, so an InputError here comes from loading.
  void attempt(const std::string& piece, const std::function<void()>& check) {
    try {
      check();
    } catch (const InputError& error) {
      refusal_ = error.what();
      found_.refusals.push_back({scenario_.name, piece, refusal_});
      return;
    } catch (const std::exception& error) {
      found_.faults.push_back({scenario_.name, piece, error.what()});
    }
    ++found_.pairs;
    tried_.insert(piece);
  }

  const Registry& registry_;
  const ScenarioKind& scenario_;
  Conformance& found_;
  std::set<std::string>& tried_;
  ScratchFolder folder_;
  std::optional<Study> plain_;
  std::string refusal_ = "there are no planners";
};

}  // namespace

Conformance check_conformance(const Registry& registry) {
  return check_conformance(registry, {.models = registry.models});
}

Conformance check_conformance(const Registry& registry, const Registry& trusted) {
  Conformance found;
  std::set<std::string> tried;
  for (const PlannerKind& planner : trusted.planners.all()) {
    tried.insert(planner.name);
  }
  for (const ScenarioKind& scenario : registry.scenarios.all()) {
    try {
      StarterCheck check(registry, scenario, found, tried);
      check.planners(trusted);
      check.other_pieces(trusted);
    } catch (const std::exception& error) {
      found.faults.push_back({.scenario = scenario.name, .cause = error.what()});
    }
  }
  for (const ConformanceNote& refusal : found.refusals) {
    if (tried.insert(refusal.piece).second) {
      found.unchecked.push_back(refusal);
    }
  }
  return found;
}

}  // namespace sonde
