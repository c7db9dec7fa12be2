#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "sonde/campaign/mpi/messages.h"
#include "sonde/campaign/schedule.h"

namespace sonde::mpi {

/// One rank's threads. They play the missions given to them in order, and sleep when there are
/// none, which leaves the thread that owns them free for messages.
class Crew {
 public:
  Crew(decltype(Work::play) play, std::size_t threads);

  /// Interrupts the missions under way, and waits for them.
  ~Crew();

  /// Missions `first` up to but not including `end`.
  void assign(std::uint64_t first, std::uint64_t end);

  [[nodiscard]] Report report();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sonde::mpi
