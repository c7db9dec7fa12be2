#include "sonde/sim/mission/simulator.h"

#include <utility>

#include "sonde/sim/mission/goal.h"
#include "sonde/sim/mission/play.h"
#include "sonde/sim/query/step_scorer.h"

namespace sonde {
namespace {

/// Runs `part`, and makes the first exception the trial's ending.
template <class Part>
void guarded(Trial& trial, Part&& part) {
  const auto fail = [&](const char* cause) {
    if (trial.ending != Ending::error) {
      trial.ending = Ending::error;
      trial.error = cause;
      trial.metrics.clear();
    }
  };
  try {
    part();
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    fail(error.what());
  } catch (...) {
    fail("an exception that is not a std::exception");
  }
}

void score_end(const Simulator& simulator, Play& play, Trial& trial) {
  if (play.truth() != nullptr && simulator.truth().gaps.empty()) {
    trial.true_answer =
        simulator.scorers().back().true_answer(*play.truth(), play.mission().readings());
  }
  Verdict verdict = play.mission().verdict();
  trial.score = verdict.score;
  if (simulator.problem().query.objective.until) {
    const Goal goal(simulator.operation().phases.back().vehicles);
    trial.cost = -goal.reward(play.spent(), verdict.score);
  }
  trial.answer = std::move(verdict.claim.answer);
  trial.confidence = verdict.claim.confidence;
  trial.answer_low = verdict.claim.low;
  trial.answer_high = verdict.claim.high;
  if (!trial.moves.empty()) {
    trial.moves.back().score = verdict.score;
  }
}

/// Scores the moves that have no score yet.
void score_steps(const Scorer& scorer, const Simulator::Run& run, const Play& play, Trial& trial) {
  trial.start_score = scorer.start_score();
  StepScorer steps(scorer, *trial.start_score, key_for(Purpose::steps, run),
                   run.snapshot_stride == 1);
  for (std::uint32_t step = 1; step <= trial.moves.size(); ++step) {
    if (std::optional<double>& score = trial.moves[step - 1].score; !score) {
      play.stop_if_interrupted();
      score = steps.score(play.readings_by(step));
    }
  }
}

/// They all draw from one key, so that what changes between them is mostly the belief.
void take_snapshots(const Simulator& simulator, const Simulator::Run& run, const Play& play,
                    Trial& trial) {
  const std::shared_ptr<const Belief>& prior = simulator.problem().prior;
  trial.truth = first_world(*play.truth(), *prior->domain(), simulator.truth().gaps);
  RunningBelief belief(prior);
  for (std::uint32_t step = 0; step <= trial.moves.size(); ++step) {
    if (step % run.snapshot_stride == 0 || step == trial.moves.size()) {
      play.stop_if_interrupted();
      trial.snapshots.push_back({step, marginals_of(belief.given(play.readings_by(step)),
                                                    key_for(Purpose::snapshots, run))});
    }
  }
}

/// Flies the mission, scores its end, and flies its twin if it has one.
void fly_and_judge(const Simulator& simulator, const PlannerFactory& planner,
                   const Simulator::Run& run, Play& play, Trial& trial) {
  guarded(trial, [&] { play.fly(planner); });
  guarded(trial, [&] { score_end(simulator, play, trial); });
  if (run.twin) {
    Trial unlucky;
    Play twin(simulator, run, Luck::bad, unlucky);
    guarded(unlucky, [&] {
      twin.fly(planner, trial.moves);
      trial.twin_loss = unlucky.ending == Ending::failure ? twin.weight() : 0;
    });
  }
}

std::shared_ptr<const std::deque<Scorer>> scorers_of(const Operation& operation) {
  auto scorers = std::make_shared<std::deque<Scorer>>();
  for (const Operation::Phase& phase : operation.phases) {
    scorers->emplace_back(phase.vehicles.front().query, phase.vehicles.front().prior);
  }
  return scorers;
}

}  // namespace

Simulator::Simulator(Problem problem, Truth truth, std::vector<Metric> metrics)
    : Simulator(Operation{.phases = {{.vehicles = {std::move(problem)}}}}, std::move(truth),
                std::move(metrics)) {}

Simulator::Simulator(Operation operation, Truth truth, std::vector<Metric> metrics)
    : operation_(std::move(operation)),
      truth_(std::move(truth)),
      metrics_(std::move(metrics)),
      scorers_(scorers_of(operation_)) {
  if (!truth_.worlds) {
    truth_.worlds = problem().prior;
  }
  TrueWorld::put_in_order(truth_.gaps);
  if (problem().scenario->gauges) {
    gauges_ = problem().scenario->gauges(problem());
  }
}

Trial Simulator::run(const PlannerFactory& planner, const Run& run) const {
  Trial trial;
  Play play(*this, run, Luck::fair, trial);
  fly_and_judge(*this, planner, run, play, trial);
  guarded(trial, [&] { score_steps(scorers_->back(), run, play, trial); });
  if (run.snapshot_stride > 0 && play.truth() != nullptr) {
    guarded(trial, [&] { take_snapshots(*this, run, play, trial); });
  }
  return trial;
}

Trial run_for_ending(const Simulator& simulator, const PlannerFactory& planner,
                     const Simulator::Run& run) {
  Trial trial;
  Play play(simulator, run, Luck::fair, trial);
  fly_and_judge(simulator, planner, run, play, trial);
  return trial;
}

}  // namespace sonde
