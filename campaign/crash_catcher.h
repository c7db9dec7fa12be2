#pragma once

#include <cstdint>

#include "sonde/campaign/crash_log.h"

namespace sonde {

/// While it lives, a mission that crashes the process or calls exit() is added to the log, and
/// standard error says how to go on. Its thread then waits, so that others can save what is
/// finished, until die() or for 20 s. The process still dies, of the signal or with status 1.
/// There may be only one at a time.
class CrashCatcher {
 public:
  /// While it lives, a crash on this thread is put down to the mission.
  /// After a crash it never lets a later mission start.
  class Blame {
   public:
    explicit Blame(std::uint64_t mission);
    Blame(const Blame&) = delete;
    Blame& operator=(const Blame&) = delete;
    ~Blame();
  };

  /// `log` must outlive the catcher.
  explicit CrashCatcher(const CrashLog& log);
  CrashCatcher(const CrashCatcher&) = delete;
  CrashCatcher& operator=(const CrashCatcher&) = delete;
  ~CrashCatcher();

  /// The missions whose threads are waiting.
  [[nodiscard]] static Crashes caught();

  /// Lets them end the process. There must be one.
  [[noreturn]] static void die();
};

}  // namespace sonde
