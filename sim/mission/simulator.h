#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "sonde/sim/mission/metric.h"
#include "sonde/sim/mission/operation.h"
#include "sonde/sim/mission/planner.h"
#include "sonde/sim/mission/trial.h"
#include "sonde/sim/mission/truth.h"

namespace sonde {

class Scorer;

/// Plays missions against true worlds. Threads share it.
///
///     const Trial trial = Simulator(problem).run(planner, {.seed = 1, .trial = 37});
class Simulator {
 public:
  struct Run {
    std::uint64_t seed = 0;
    std::uint64_t trial = 0;
    const std::atomic<bool>* interrupt = nullptr;
    /// Take a snapshot at the start, after every so many moves, and at the end. 0: none.
    /// With 1, each move's score is also as precise as the last one.
    std::uint32_t snapshot_stride = 0;
    bool twin = false;  ///< Also fly the mission with Luck::bad, for Trial::twin_loss.
  };

  explicit Simulator(Problem problem, Truth truth = {}, std::vector<Metric> metrics = {});

  /// Unless the operation is plain, its planners come from crew_of().
  explicit Simulator(Operation operation, Truth truth = {}, std::vector<Metric> metrics = {});

  /// The seed and trial alone decide the true world, so every planner meets the same ones.
  /// Throws only Interrupted; any other exception becomes the trial's ending.
  [[nodiscard]] Trial run(const PlannerFactory& planner, const Run& run) const;

  [[nodiscard]] const Operation& operation() const { return operation_; }
  [[nodiscard]] const Problem& problem() const { return operation_.scored(); }
  [[nodiscard]] const std::deque<Scorer>& scorers() const { return *scorers_; }
  [[nodiscard]] const Truth& truth() const { return truth_; }
  [[nodiscard]] const std::vector<Metric>& metrics() const { return metrics_; }
  [[nodiscard]] std::span<const Gauges> gauges() const { return gauges_; }

 private:
  Operation operation_;
  Truth truth_;
  std::vector<Metric> metrics_;
  std::vector<Gauges> gauges_;
  std::shared_ptr<const std::deque<Scorer>> scorers_;  ///< One for each phase.
};

}  // namespace sonde
