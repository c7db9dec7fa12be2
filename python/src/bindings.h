#pragma once

// What the parts of the extension share. Arrays cross as buffers: pybind11's own NumPy support
// works with NumPy 2 only from version 2.12.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

namespace sonde {

namespace py = pybind11;

void bind_errors(py::module_& module);
void bind_exit();
void bind_settings(py::module_& module);
void bind_extend(py::module_& module);
void bind_studies(py::module_& module);
void bind_arrays(py::module_& module);
void bind_mission(py::module_& module);

}  // namespace sonde
