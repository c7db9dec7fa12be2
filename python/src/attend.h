#pragma once

// Long work, during which Python still hears signals and runs its other threads.

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "bindings.h"

namespace sonde {

/// Does the work on another thread, without the interpreter lock, while this one attends to
/// signals. If a handler raises, as Ctrl-C's does, it sets the flag, waits for the work to end, and
/// raises that.
void attend(const std::function<void(const std::atomic<bool>& interrupt)>& work);

/// The same with a flag that outlives the call. It is cleared first.
void attend(const std::function<void(const std::atomic<bool>& interrupt)>& work,
            std::atomic<bool>& interrupt);

/// The same for work that cannot be stopped, and is left to end unheard. So it must own all that it
/// uses, and never call Python.
[[nodiscard]] double attend_or_abandon(std::function<double()> work);

/// Shares an object that is destroyed without the interpreter lock, since it may wait for threads
/// that call Python.
template <class T>
[[nodiscard]] std::shared_ptr<T> share_unlocked(std::unique_ptr<T> object) {
  return {object.release(), [](const T* last) {
            std::optional<py::gil_scoped_release> unlocked;
            if (PyGILState_Check() != 0) {
              unlocked.emplace();
            }
            delete last;
          }};
}

}  // namespace sonde
