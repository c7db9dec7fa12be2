#pragma once

#include <cstdint>
#include <functional>

#include "sonde/campaign/crash_log.h"

namespace sonde {

/// While it lives, a mission that crashes the process or calls exit() is added to the log, and
/// standard error says how to go on. The process still dies, of the signal or with status 1, once
/// its results are saved or two seconds have passed. There may be only one at a time.
class CrashCatcher {
 public:
  /// While it lives, a crash on this thread is put down to the mission.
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

  /// Call it from one thread, after each delivery of finished missions. If one has crashed, this
  /// calls `save` and then lets the process die.
  static void save_if_crashed(const std::function<void()>& save);
};

}  // namespace sonde
