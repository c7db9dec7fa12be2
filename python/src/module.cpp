#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <future>
#include <string_view>
#include <system_error>
#include <thread>

#include "bindings.h"
#include "extend.h"
#include "registry.h"
#include "sonde/app/built_in.h"
#include "sonde/campaign/study_toml.h"
#include "sonde/store/provenance.h"

namespace sonde {
namespace {

/// Messages speak of the command line's flags, which are keywords here.
std::string with_keywords(std::string message) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 12> keywords{
      {{"--set ", ""},
       {"--resume", "resume=True"},
       {"--overwrite", "overwrite=True"},
       {"--out", "out="},
       {"--threads", "threads"},
       {"--route", "route"},
       {"--inputs", "inputs"},
       {"--model", "model"},
       {"--search", "search"},
       {"--seed", "seed"},
       {"--inducing", "inducing"},
       {"--structures", "structures"}}};
  for (const auto& [flag, keyword] : keywords) {
    for (std::size_t at = message.find(flag); at != std::string::npos;
         at = message.find(flag, at + 1)) {
      if (at == 0 || message[at - 1] == ' ') {
        message.replace(at, flag.size(), keyword);
      }
    }
  }
  return message;
}

void raise_in_python(py::handle type, const std::string& message) {
  PyErr_SetObject(type.ptr(), py::bytes(message).attr("decode")("utf-8", "replace").ptr());
}

void bind_errors(py::module_& module) {
  static const py::handle input_error = PyErr_NewExceptionWithDoc(
      "sonde.InputError", "A mistake in a study, a table, a file or an argument.", PyExc_ValueError,
      nullptr);
  module.attr("InputError") = input_error;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
      raise_in_python(input_error, with_keywords(error.what()));
    } catch (const Interrupted&) {
      PyErr_SetNone(PyExc_KeyboardInterrupt);
    } catch (const std::system_error& error) {
      raise_in_python(PyExc_OSError, error.what());
    }
  });
}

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

bool is_a(py::handle object, const char* module, const char* type) {
  return py::isinstance(object, py::module_::import(module).attr(type));
}

std::int64_t integer_setting(py::handle object, const std::string& key) try {
  return object.cast<std::int64_t>();
} catch (const py::cast_error&) {
  throw InputError({key}, "this whole number is too large");
}

Value nested_setting(py::handle object, const std::string& key, std::size_t depth);

Value setting_content(py::handle object, const std::string& key, std::size_t depth) {
  if (depth > deepest_nesting) {
    throw InputError(
        {key}, fmt::format("settings are nested over the limit of {} levels", deepest_nesting));
  }
  if (py::hasattr(object, "tolist")) {
    return nested_setting(object.attr("tolist")(), key, depth + 1);
  }
  if (py::isinstance<py::bool_>(object)) {
    return object.cast<bool>();
  }
  if (py::isinstance<py::int_>(object)) {
    return integer_setting(object, key);
  }
  if (py::isinstance<py::float_>(object)) {
    return object.cast<double>();
  }
  if (py::isinstance<py::str>(object)) {
    return std::string(py::str(object.attr("__str__")()));
  }
  if (is_a(object, "os", "PathLike")) {
    return object.cast<std::filesystem::path>().string();
  }
  if (is_a(object, "datetime", "date")) {
    return object.attr("isoformat")().cast<std::string>();
  }
  if (is_a(object, "collections.abc", "Mapping")) {
    Value::Map map;
    for (const py::handle name : object) {
      if (const py::object entry = object[name]; !entry.is_none()) {
        const std::string inner = py::str(name);
        map.emplace_back(inner, nested_setting(entry, fmt::format("{}.{}", key, inner), depth + 1));
      }
    }
    return map;
  }
  if (is_a(object, "collections.abc", "Sequence") && !py::isinstance<py::bytes>(object)) {
    Value::List list;
    for (const py::handle item : object) {
      list.push_back(nested_setting(item, fmt::format("{}[{}]", key, list.size()), depth + 1));
    }
    return list;
  }
  throw InputError({key}, fmt::format("expected a number, text, path, list or dict, not {}",
                                      Py_TYPE(object.ptr())->tp_name));
}

Value nested_setting(py::handle object, const std::string& key, std::size_t depth) {
  Value setting = setting_content(object, key, depth);
  setting.where = {key};
  return setting;
}

}  // namespace

Registry& python_registry() {
  static auto* const registry = new Registry(built_in_registry());
  return *registry;
}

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

Value setting_from(py::handle object, const std::string& key) {
  return nested_setting(object, key, 0);
}

}  // namespace sonde

PYBIND11_MODULE(_core, module) {
  module.doc() = "Sonde's C++ library. Use it through the package `sonde`.";
  module.attr("version") = sonde::sonde_version();
  sonde::bind_errors(module);
  pybind11::module_::import("atexit").attr("register")(
      pybind11::cpp_function(sonde::Attendance::dismiss_all));
  module.def("spell", [](pybind11::handle setting, const std::string& key) {
    return sonde::spell(sonde::setting_from(setting, key));
  });
  sonde::bind_extend(module);
  sonde::bind_studies(module);
  sonde::bind_arrays(module);
  sonde::bind_mission(module);
}
