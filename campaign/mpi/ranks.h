#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <vector>

#include "sonde/campaign/crash_log.h"
#include "sonde/campaign/mpi/world.h"
#include "sonde/campaign/schedule.h"
#include "sonde/campaign/study.h"

namespace sonde {

/// All the ranks, as rank 0 commands them. The others are in serve.h.
class Ranks {
 public:
  /// Until they are dismissed, the others wait.
  explicit Ranks(mpi::World& world) : world_(world) {}
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  /// Dismisses them.
  ~Ranks();

  [[nodiscard]] std::size_t size() const { return world_.size(); }

  /// Comes first. Throws InputError unless all have this study, its inputs and this build. Ranks
  /// whose `threads` is 0 divide the cores that they share. Returns the threads of all together.
  std::size_t enlist(const Study& study, std::size_t threads);

  /// As sonde::run_in_order(), on every rank. `work.play` serves this one, and the others play the
  /// study, but for the `known` crashes. After an interrupt or a failure it cannot be called again.
  void run_in_order(const Work& work, const Crashes& known, const std::atomic<bool>* interrupt);

  /// Those that ranks have reported. Once there is one, `work.tick` must end the run.
  [[nodiscard]] const Crashes& crashes() const { return crashes_; }

 private:
  void await_greetings();

  mpi::World& world_;
  std::vector<std::string> greetings_;  ///< These two are by rank.
  std::vector<std::size_t> threads_;
  std::uint64_t missions_per_trial_ = 1;
  Crashes crashes_;
  bool idle_ = true;
};

}  // namespace sonde
