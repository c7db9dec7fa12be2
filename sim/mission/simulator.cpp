#include "sonde/sim/mission/simulator.h"

#include <algorithm>
#include <utility>

#include "sonde/core/cpu_clock.h"
#include "sonde/sim/mission/event_queue.h"
#include "sonde/sim/mission/mission.h"
#include "sonde/sim/query/scorer.h"
#include "sonde/sim/query/step_scorer.h"
#include "sonde/sim/world/renumbered.h"
#include "sonde/sim/world/sensor.h"

namespace sonde {
namespace {

/// What a trial's random numbers are for. Results depend on these values.
enum class Purpose : std::uint64_t {
  truth = 0,
  noise = 1,
  planner = 2,
  scoring = 3,
  steps = 4,
  snapshots = 5,
  motion = 6,
  twin_motion = 7
};

std::pair<Attribute, Site> position(const Probe& probe) { return {probe.attribute, probe.site}; }

/// One mission being played. Only this sees the truth.
class Play {
 public:
  Play(const Problem& problem, const Truth& truth, const Scorer& scorer,
       std::span<const Metric> metrics, const Simulator::Run& run)
      : domain_(*problem.prior->domain()),
        source_(truth),
        metrics_(metrics),
        scorer_(scorer),
        key_(Key{.low = run.seed}.child(run.trial)),
        interrupt_(run.interrupt),
        mission_(problem, scorer, key(Purpose::scoring)) {
    for (const Metric& metric : metrics_) {
      trial_.metrics[metric.name] = 0;
    }
  }

  /// `flown` are the moves of another mission in the same world, at which bad luck may aim.
  void fly(const PlannerFactory& make_planner, const MotionFactory& make_motion, Luck luck,
           std::span<const MoveRecord> flown = {}) {
    truth_ = with_parameters_of(domain_, source_.worlds->draw(1, key(Purpose::truth)),
                                *source_.worlds->domain());
    motion_ = make_motion(key(luck == Luck::fair ? Purpose::motion : Purpose::twin_motion), luck);
    std::vector<Place> route(flown.size());
    std::ranges::transform(flown, route.begin(), &MoveRecord::to);
    motion_->expect(route);
    const std::unique_ptr<Planner> planner = make_planner();
    depart(*planner);
    while (!events_.empty()) {
      const auto [time_s, order, step, event] = events_.take_next();
      mission_.apply(event);
      if (const auto* reading = std::get_if<Reading>(&event)) {
        trial_.readings.push_back({.step = step, .time_s = time_s, .reading = *reading});
      } else {
        depart(*planner);
      }
    }
  }

  void score() {
    if (truth_ && source_.gaps.empty()) {
      trial_.true_answer = scorer_.true_answer(*truth_, mission_.readings());
    }
    Verdict verdict = mission_.verdict();
    trial_.score = verdict.score;
    trial_.cost = mission_.cost(verdict.score);
    trial_.answer = std::move(verdict.claim.answer);
    trial_.confidence = verdict.claim.confidence;
    trial_.answer_low = verdict.claim.low;
    trial_.answer_high = verdict.claim.high;
    if (!trial_.moves.empty()) {
      trial_.moves.back().score = verdict.score;
    }
  }

  /// Scores the moves that have no score yet.
  void score_steps(bool precise) {
    trial_.start_score = scorer_.start_score();
    StepScorer steps(scorer_, *trial_.start_score, key(Purpose::steps), precise);
    for (std::uint32_t step = 1; step <= trial_.moves.size(); ++step) {
      if (std::optional<double>& score = trial_.moves[step - 1].score; !score) {
        stop_if_interrupted();
        score = steps.score(readings_by(step));
      }
    }
  }

  /// They all draw from one key, so that what changes between them is mostly the belief.
  void take_snapshots(std::uint32_t stride) {
    if (!truth_) {
      return;
    }
    trial_.truth = first_world(*truth_, *scorer_.prior()->domain(), source_.gaps);
    RunningBelief belief(scorer_.prior());
    for (std::uint32_t step = 0; step <= trial_.moves.size(); ++step) {
      if (step % stride == 0 || step == trial_.moves.size()) {
        stop_if_interrupted();
        trial_.snapshots.push_back(
            {step, marginals_of(belief.given(readings_by(step)), key(Purpose::snapshots))});
      }
    }
  }

  /// Runs `part`, and makes the first exception the trial's ending.
  template <class Part>
  void guarded(Part&& part) {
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

  /// As in Trial::twin_loss.
  [[nodiscard]] std::optional<double> weighted_loss() const {
    if (trial_.ending == Ending::error) {
      return std::nullopt;
    }
    return trial_.ending == Ending::failure ? motion_->weight() : 0;
  }

  [[nodiscard]] Trial result() && { return std::move(trial_); }

 private:
  [[nodiscard]] Key key(Purpose purpose) const {
    return key_.child(static_cast<std::uint64_t>(purpose));
  }

  [[nodiscard]] std::span<const Reading> readings_by(std::uint32_t step) const {
    const auto end = std::ranges::upper_bound(trial_.readings, step, {}, &ReadingRecord::step);
    return mission_.readings().first(static_cast<std::size_t>(end - trial_.readings.begin()));
  }

  void stop_if_interrupted() const {
    if (interrupt_ != nullptr && *interrupt_) {
      throw Interrupted();
    }
  }

  void fail(const char* cause) {
    if (trial_.ending != Ending::error) {
      trial_.ending = Ending::error;
      trial_.error = cause;
      trial_.metrics.clear();
    }
  }

  /// Asks for the next move and schedules what it leads to, or ends the mission.
  void depart(Planner& planner) {
    const VehicleState& state = mission_.state();
    if (!trial_.moves.empty()) {
      trial_.moves.back().score = mission_.told_score();
    }
    if (mission_.threshold_met()) {
      trial_.ending = Ending::threshold;
      return;
    }
    if (!mission_.can_move()) {
      trial_.ending = state.moves_left == 0 ? Ending::moves : Ending::no_move;
      return;
    }
    stop_if_interrupted();
    const auto step = static_cast<std::uint32_t>(trial_.moves.size() + 1);
    const double started = thread_cpu_seconds();
    const std::optional<Order> order =
        mission_.decide(planner, key(Purpose::planner).child(step), interrupt_);
    const double cpu_seconds =
        thread_cpu_seconds() - started + (order ? order->other_cpu_seconds : 0);
    trial_.cpu_seconds += cpu_seconds;
    std::map<std::string, double> measured = measure(order);
    if (!order) {
      trial_.ending = Ending::abandoned;
      return;
    }

    const VehicleState arrival = state.after(order->move);
    trial_.moves.push_back({.from = state.place,
                            .to = arrival.place,
                            .time_s = arrival.time_s,
                            .risk = order->move.risk,
                            .expected = order->expected,
                            .cpu_seconds = cpu_seconds,
                            .metrics = std::move(measured)});
    const Flight flight = motion_->fly(state, order->move);
    if (flight.failed) {
      trial_.ending = Ending::failure;
      return;
    }
    for (std::size_t i = 0; const Probe& probe : order->move.probes) {
      const Probe sensor{probe.attribute, probe.site,
                         flight.noises.empty() ? probe.noise : flight.noises[i]};
      const Reading met =
          read(sensor, flight.sensed.empty() ? std::vector<Term>() : flight.sensed[i]);
      events_.add(arrival.time_s, step, Reading{probe, met.value});
      ++i;
    }
    events_.add(arrival.time_s, step, Arrived{arrival});
  }

  /// Also adds each value to the trial's sum.
  std::map<std::string, double> measure(const std::optional<Order>& order) {
    std::map<std::string, double> values;
    for (const Metric& metric : metrics_) {
      values[metric.name] = metric.measure(
          mission_.situation(interrupt_),
          order ? Decision{.route = {order->move.to}, .expected = order->expected} : Decision{});
      trial_.metrics[metric.name] += values[metric.name];
    }
    return values;
  }

  /// The true value of a probe, or nothing if the truth has a gap there.
  [[nodiscard]] std::optional<double> true_value(const Probe& probe) const {
    return std::ranges::binary_search(source_.gaps, position(probe), {}, position)
               ? std::nullopt
               : std::optional(truth_->value(probe, 0));
  }

  [[nodiscard]] std::optional<double> true_value(std::span<const Term> sum) const {
    double total = 0;
    for (const Term& term : sum) {
      const std::optional<double> value = true_value(Probe{term.attribute, term.site});
      if (!value) {
        return std::nullopt;
      }
      total += term.weight * *value;
    }
    return total;
  }

  /// `sensed` is as in Flight.
  [[nodiscard]] Reading read(const Probe& probe, std::span<const Term> sensed) {
    const std::optional<double> met = sensed.empty() ? true_value(probe) : true_value(sensed);
    if (!met) {
      return {probe, std::nullopt};
    }
    const double value = *met;
    if (probe.noise.exact()) {
      return {probe, value == 0 || value == 1 ? value : as_written(static_cast<float>(value))};
    }
    const auto repeat = std::ranges::count(noisy_, position(probe), position);
    noisy_.push_back(probe);
    RandomStream random(noise_key(key(Purpose::noise), probe, repeat));
    return {probe, with_noise(value, probe.noise, random, domain_.labels(probe.attribute).size())};
  }

  const Domain& domain_;
  const Truth& source_;
  std::span<const Metric> metrics_;
  const Scorer& scorer_;
  Key key_;
  const std::atomic<bool>* interrupt_;
  std::unique_ptr<Bank> truth_;
  std::unique_ptr<Motion> motion_;
  Mission mission_;
  EventQueue events_;
  std::vector<Probe> noisy_;  ///< Read so far.
  Trial trial_;
};

}  // namespace

Simulator::Simulator(Problem problem, Truth truth, std::vector<Metric> metrics)
    : problem_(std::move(problem)),
      truth_(std::move(truth)),
      metrics_(std::move(metrics)),
      scorer_(std::make_shared<const Scorer>(problem_.query, problem_.prior)) {
  if (!truth_.worlds) {
    truth_.worlds = problem_.prior;
  }
  std::ranges::sort(truth_.gaps, {}, position);
}

Trial Simulator::run(const PlannerFactory& planner, const Run& run) const {
  const MotionFactory& motion = truth_.motion ? truth_.motion : problem_.scenario->motion;
  Play play(problem_, truth_, *scorer_, metrics_, run);
  play.guarded([&] { play.fly(planner, motion, Luck::fair); });
  play.guarded([&] { play.score(); });
  play.guarded([&] { play.score_steps(run.snapshot_stride == 1); });
  if (run.snapshot_stride > 0) {
    play.guarded([&] { play.take_snapshots(run.snapshot_stride); });
  }
  Trial trial = std::move(play).result();
  if (run.twin) {
    Play twin(problem_, truth_, *scorer_, {}, run);
    twin.guarded([&] { twin.fly(planner, motion, Luck::bad, trial.moves); });
    trial.twin_loss = twin.weighted_loss();
  }
  return trial;
}

}  // namespace sonde
