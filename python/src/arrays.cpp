// Fitting an AcyGP, and the estimators. The package checks the estimators' arguments.

#include "attend.h"
#include "settings.h"
#include "sonde/app/fit/fitted_table.h"
#include "sonde/core/spelling.h"
#include "sonde/sim/estimators/density.h"
#include "sonde/sim/estimators/likeliest_set.h"
#include "sonde/sim/estimators/mutual_information.h"

namespace sonde {
namespace {

/// A copy of a C-ordered array, with a row for each draw.
template <class Number>
struct CopiedDraws {
  explicit CopiedDraws(const py::buffer& array) {
    const py::buffer_info view = array.request();
    if (view.ndim != 2 || view.format != py::format_descriptor<Number>::format() ||
        PyBuffer_IsContiguous(view.view(), 'C') == 0) {
      throw py::type_error("the array has the wrong shape, type or order");
    }
    const auto* first = static_cast<const Number*>(view.ptr);
    numbers.assign(first, first + view.size);
    dimensions = static_cast<std::size_t>(view.shape[1]);
  }

  [[nodiscard]] Points points() const { return {numbers, dimensions}; }

  std::vector<Number> numbers;
  std::size_t dimensions = 1;
};

void bind_estimators(py::module_& module) {
  using Array = const py::buffer&;
  using Draws = CopiedDraws<double>;
  module.def("ksg_information", [](Array x, Array y, std::size_t k) {
    return attend_or_abandon(
        [a = Draws(x), b = Draws(y), k] { return ksg_information(a.points(), b.points(), k); });
  });
  module.def("ross_information", [](Array labels, Array y, std::size_t k) {
    return attend_or_abandon([a = CopiedDraws<std::uint32_t>(labels), b = Draws(y), k] {
      return ross_information(a.numbers, b.points(), k);
    });
  });
  module.def("entropy_by_spacings", [](Array sorted, double finest) {
    return attend_or_abandon([a = CopiedDraws<float>(sorted), finest] {
      return entropy_by_spacings(a.numbers, {finest});
    });
  });
  module.def("entropy_by_neighbours", [](Array x, std::size_t k, double finest) {
    return attend_or_abandon(
        [a = Draws(x), k, finest] { return entropy_by_neighbours(a.points(), k, {finest}); });
  });
  module.def("mean_density", [](Array x, std::size_t k, double finest) {
    return attend_or_abandon(
        [a = Draws(x), k, finest] { return mean_density(a.points(), k, {finest}); });
  });
  module.def("cross_entropy", [](Array x, Array law, std::size_t k, double finest) {
    return attend_or_abandon([a = Draws(x), b = Draws(law), k, finest] {
      return cross_entropy(a.points(), *make_point_index(b.points()), b.points().size(), k,
                           {finest});
    });
  });
  module.def("chance_of_likeliest_set", [](Array x, double length) {
    return attend_or_abandon([a = CopiedDraws<float>(x), length] {
      Arena arena;
      return chance_of_likeliest_set(a.numbers, length, arena);
    });
  });
}

FittedTable fit_for_python(const std::string& text, const std::vector<std::string>& inputs,
                           const std::vector<std::string>& attributes, const py::object& model,
                           const decltype(Arguments::flags)& flags,
                           const std::optional<std::string>& saved) {
  FittedTable::Request request{.text = text,
                               .name = "<table>",
                               .inputs = inputs,
                               .attributes = attributes,
                               .arguments = {.flags = flags},
                               .saved = saved};
  if (py::isinstance<py::dict>(model)) {
    request.model = setting_from(model, "model");
  } else {
    request.model_file = model.cast<std::filesystem::path>();
  }
  std::optional<FittedTable> fitted;
  attend([&](const std::atomic<bool>& interrupt) { fitted.emplace(request, interrupt); });
  return std::move(fitted).value();
}

py::dict filled_for_python(const std::vector<FilledColumn>& columns) {
  py::dict filled;
  for (const auto& [name, means, sds] : columns) {
    filled[py::str(name)] = py::make_tuple(means, sds);
  }
  return filled;
}

}  // namespace

void bind_arrays(py::module_& module) {
  bind_estimators(module);
  module.def("spelled_flag", spelled_flag);
  py::class_<FittedTable>(module, "FittedTable")
      .def(py::init(&fit_for_python))
      .def("json", &FittedTable::json)
      .def("model_text", &FittedTable::model_text)
      .def("filled", [](const FittedTable& fitted) { return filled_for_python(fitted.filled()); })
      .def("fill", [](const FittedTable& fitted, const std::string& text) {
        std::vector<FilledColumn> columns;
        attend([&](const std::atomic<bool>& interrupt) { columns = fitted.fill(text, interrupt); });
        return filled_for_python(columns);
      });
}

}  // namespace sonde
