#include "sonde/live/errand.h"

#include <sys/resource.h>
#include <unistd.h>

namespace sonde {

// On Linux each thread has its own nice value, and the main thread's id is the process's.
void yield_to_main_thread() {
  constexpr int steps = 5;
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, getpid()) + steps);
}

}  // namespace sonde
