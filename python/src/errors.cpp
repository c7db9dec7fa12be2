// Sonde's exceptions, as Python's.

#include <array>
#include <string_view>
#include <system_error>

#include "bindings.h"
#include "sonde/core/error.h"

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

}  // namespace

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

}  // namespace sonde
