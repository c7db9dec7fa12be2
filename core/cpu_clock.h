#pragma once

#include <ctime>

namespace sonde {

/// The CPU time that the calling thread has used.
[[nodiscard]] inline double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

}  // namespace sonde
