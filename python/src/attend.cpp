#include "attend.h"

#include <unistd.h>

#include <chrono>
#include <future>
#include <thread>

#include "extend.h"

namespace sonde {
namespace {

/// Other threads have the interpreter lock meanwhile.
bool ends_soon(const auto& done) {
  const py::gil_scoped_release unlocked;
  return done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
}

/// Python ends a daemon thread by unwinding it when it next takes the interpreter lock, which
/// aborts the process if that is in a destructor. So at exit, such threads stop their work and then
/// sleep for ever. The interpreter lock guards this.
class Attendance {
 public:
  Attendance() { ++calls; }
  Attendance(const Attendance&) = delete;
  Attendance& operator=(const Attendance&) = delete;
  ~Attendance() {
    --calls;
    if (must_leave()) {
      PyEval_SaveThread();
      while (true) {
        pause();
      }
    }
  }

  static bool must_leave() { return exiting && exiting != std::this_thread::get_id(); }

  /// The wait is bounded, since some work cannot be stopped and a forked child has no such threads.
  static void dismiss_all() {
    exiting = std::this_thread::get_id();
    for (int polls = 0; calls > 0 && polls < 500; ++polls) {
      const py::gil_scoped_release unlocked;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }

 private:
  static inline int calls = 0;
  static inline std::optional<std::thread::id> exiting;
};

/// Raises what a signal's handler raises.
void wait_or_raise(const auto& done) {
  while (!ends_soon(done)) {
    if (Attendance::must_leave()) {
      PyErr_SetNone(PyExc_SystemExit);
    }
    if (PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0) {
      throw py::error_already_set();
    }
  }
}

}  // namespace

void attend(const std::function<void(const std::atomic<bool>& interrupt)>& work) {
  std::atomic<bool> interrupt = false;
  attend(work, interrupt);
}

void attend(const std::function<void(const std::atomic<bool>& interrupt)>& work,
            std::atomic<bool>& interrupt) {
  const Attendance attendance;
  interrupt = false;
  std::future<void> done = std::async(std::launch::async, [&] { work(interrupt); });
  try {
    wait_or_raise(done);
  } catch (const py::error_already_set&) {
    interrupt = true;
    while (!ends_soon(done)) {
      interrupt_callbacks();
    }
    throw;
  }
  done.get();
}

double attend_or_abandon(std::function<double()> work) {
  const Attendance attendance;
  std::packaged_task<double()> task(std::move(work));
  std::future<double> done = task.get_future();
  std::thread(std::move(task)).detach();
  wait_or_raise(done);
  return done.get();
}

void bind_exit() {
  py::module_::import("atexit").attr("register")(py::cpp_function(Attendance::dismiss_all));
}

}  // namespace sonde
