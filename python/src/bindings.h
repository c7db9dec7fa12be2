#pragma once

// What the parts of the extension share. Arrays cross as buffers: pybind11's own NumPy support
// works with NumPy 2 only from version 2.12.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "sonde/core/value.h"

namespace sonde {

namespace py = pybind11;

void bind_extend(py::module_& module);
void bind_studies(py::module_& module);
void bind_arrays(py::module_& module);
void bind_mission(py::module_& module);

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

/// A setting from booleans, numbers, texts, paths, mappings, sequences and NumPy's kinds of these.
/// Entries that are None are left out. Throws InputError that names `key`, or a key within it.
[[nodiscard]] Value setting_from(py::handle object, const std::string& key);

}  // namespace sonde
