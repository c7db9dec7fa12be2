#include "settings.h"

#include <fmt/core.h>

#include "sonde/campaign/study_toml.h"

namespace sonde {
namespace {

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

Value setting_from(py::handle object, const std::string& key) {
  return nested_setting(object, key, 0);
}

void bind_settings(py::module_& module) {
  module.def("spell", [](py::handle setting, const std::string& key) {
    return spell(setting_from(setting, key));
  });
}

}  // namespace sonde
