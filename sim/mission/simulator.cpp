#include "sonde/sim/mission/simulator.h"

#include <utility>

#include "sonde/core/cpu_clock.h"
#include "sonde/sim/mission/event_queue.h"
#include "sonde/sim/mission/mission.h"
#include "sonde/sim/query/scorer.h"

namespace sonde {
namespace {

/// What a trial's random numbers are for. Results depend on these values.
enum class Purpose : std::uint64_t { truth = 0, noise = 1, planner = 2, scoring = 3 };

/// One mission being played. Only this sees the truth.
class Play {
 public:
  Play(const Problem& problem, const Simulator::Run& run)
      : problem_(problem),
        key_(Key{.low = run.seed}.child(run.trial)),
        interrupt_(run.interrupt),
        mission_(problem) {}

  void fly(const PlannerFactory& make_planner) {
    truth_ = problem_.prior->draw(1, key(Purpose::truth));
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

  void score(const Scorer& scorer) {
    const std::vector<Site> visited = sites_read(mission_.readings());
    if (truth_) {
      trial_.true_answer = scorer.true_answer(*truth_, visited);
    }
    Verdict verdict = scorer.judge(mission_.belief(), visited, key(Purpose::scoring));
    trial_.score = verdict.score;
    trial_.answer = std::move(verdict.answer);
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

  [[nodiscard]] Trial result() && { return std::move(trial_); }

 private:
  [[nodiscard]] Key key(Purpose purpose) const {
    return key_.child(static_cast<std::uint64_t>(purpose));
  }

  void fail(const char* cause) {
    if (trial_.ending != Ending::error) {
      trial_.ending = Ending::error;
      trial_.error = cause;
    }
  }

  /// Asks for the next move and schedules what it leads to, or ends the mission.
  void depart(Planner& planner) {
    const VehicleState& state = mission_.state();
    if (!mission_.can_move()) {
      trial_.ending = state.moves_left == 0 ? Ending::moves : Ending::no_move;
      return;
    }
    if (interrupt_ != nullptr && *interrupt_) {
      throw Interrupted();
    }
    const auto step = static_cast<std::uint32_t>(trial_.moves.size() + 1);
    const double started = thread_cpu_seconds();
    const std::optional<Order> order =
        mission_.decide(planner, key(Purpose::planner).child(step), interrupt_);
    const double cpu_seconds = thread_cpu_seconds() - started;
    trial_.cpu_seconds += cpu_seconds;
    if (!order) {
      trial_.ending = Ending::abandoned;
      return;
    }

    const VehicleState arrival = state.after(order->move);
    for (const Probe& probe : order->move.probes) {
      events_.add(arrival.time_s, step, read(probe));
    }
    events_.add(arrival.time_s, step, Arrived{arrival});
    trial_.moves.push_back({.from = state.place,
                            .to = arrival.place,
                            .time_s = arrival.time_s,
                            .expected = order->expected,
                            .cpu_seconds = cpu_seconds});
  }

  [[nodiscard]] Reading read(const Probe& probe) const {
    return {probe, bit(truth_->bits(probe.attribute, probe.site), 0) ? 1 : 0};
  }

  const Problem& problem_;
  Key key_;
  const std::atomic<bool>* interrupt_;
  std::unique_ptr<Bank> truth_;
  Mission mission_;
  EventQueue events_;
  Trial trial_;
};

}  // namespace

Simulator::Simulator(Problem problem)
    : problem_(std::move(problem)),
      scorer_(std::make_shared<const Scorer>(problem_.query, problem_.prior)) {}

Trial Simulator::run(const PlannerFactory& planner, const Run& run) const {
  Play play(problem_, run);
  play.guarded([&] { play.fly(planner); });
  play.guarded([&] { play.score(*scorer_); });
  return std::move(play).result();
}

}  // namespace sonde
