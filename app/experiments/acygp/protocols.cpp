#include "sonde/app/experiments/acygp/protocols.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "sonde/core/file.h"
#include "sonde/core/table.h"

namespace sonde {
namespace {

using Eigen::Index;
using Names = std::vector<std::string>;

ModelSpec spec_of(const Names& inputs, const Names& attributes, KernelKind kernel) {
  ModelSpec spec;
  for (const std::string& name : inputs) {
    spec.inputs.push_back({.name = name});
  }
  for (const std::string& name : attributes) {
    spec.attributes.push_back({.name = name, .kernel = kernel});
  }
  return spec;
}

/// Rows count from 1 here, and both ends are hidden.
Gap gap_in(std::size_t attribute, Index first, Index last) {
  Gap gap{.attribute = attribute, .rows = std::vector<Index>(last - first + 1)};
  std::iota(gap.rows.begin(), gap.rows.end(), first - 1);
  return gap;
}

/// A task on a file's columns, with no gaps yet.
GapTask read_task(const std::filesystem::path& file, Index rows, const Names& inputs,
                  const Names& attributes, KernelKind kernel) {
  Names names = inputs;
  names.insert(names.end(), attributes.begin(), attributes.end());
  const Table table(read_file(file, most_table_megabytes), file, names);
  if (static_cast<Index>(table.rows()) != rows) {
    throw InputError(
        {file}, fmt::format("it has {} rows, and the published table has {}", table.rows(), rows));
  }
  GapTask task{.spec = spec_of(inputs, attributes, kernel),
               .inputs = Eigen::MatrixXd(rows, std::ssize(inputs)),
               .truth = Eigen::MatrixXd(rows, std::ssize(attributes))};
  for (Index column = 0; column < task.inputs.cols(); ++column) {
    std::ranges::copy(table.numbers(table.column(inputs[column])), task.inputs.col(column).data());
  }
  for (Index column = 0; column < task.truth.cols(); ++column) {
    std::ranges::transform(table.optional_numbers(table.column(attributes[column])),
                           task.truth.col(column).data(), [](std::optional<double> cell) {
                             return cell.value_or(std::numeric_limits<double>::quiet_NaN());
                           });
  }
  return task;
}

double to_five_digits(double value) {
  const double scale = std::pow(10, 4 - std::floor(std::log10(value)));
  return std::round(value * scale) / scale;
}

}  // namespace

GapTask synthetic_task() {
  constexpr Index rows = 41;
  GapTask task{.spec = spec_of({"x"}, {"y1", "y2", "y3"}, KernelKind::rbf),
               .inputs = Eigen::VectorXd::LinSpaced(rows, 0, 10),
               .truth = Eigen::MatrixXd(rows, 3),
               .gaps = {gap_in(2, 25, 33)},  // From x = 6 to 8.
               .error = GapTask::Error::mean_absolute};
  for (Index row = 0; row < rows; ++row) {
    const double x = task.inputs(row, 0);
    const auto peak = [x](double at, double sharpness) {
      return std::exp(-sharpness * (x - at) * (x - at));
    };
    task.truth(row, 0) = peak(2, 1);
    task.truth(row, 1) = 1.1 * peak(0, 1) + 5 * peak(2.5, 0.4) + 3 * peak(7, 4) + 0.01 * x * x * x;
    task.truth(row, 2) = 2 * peak(2, 1) + 0.8 * std::log(x + 0.25);
  }
  return task;
}

GapTask jura_task(const std::filesystem::path& data) {
  GapTask task =
      read_task(data / jura_file, 359, {"x_km", "y_km"}, {"Ni", "Zn", "Cd"}, KernelKind::rbf);
  task.gaps = {gap_in(2, 260, 359)};  // The validation sites.
  task.error = GapTask::Error::mean_absolute;
  task.logarithms = true;
  task.unit = "mg/kg";
  return task;
}

GapTask exchange_task(const std::filesystem::path& data) {
  GapTask task = read_task(data / exchange_file, 251, {"day_of_year"},
                           {"XAU", "XAG", "EUR", "CHF", "NZD", "CAD", "HKD", "AUD"},
                           KernelKind::rational_quadratic);
  // The thesis has US dollars a unit, as they are quoted, and the file has the inverse.
  task.truth = task.truth.unaryExpr([](double rate) { return to_five_digits(1 / rate); });
  task.gaps = {gap_in(5, 50, 100), gap_in(6, 100, 150), gap_in(7, 150, 200)};
  task.unit = "US dollars";
  task.settled_first = set_of(5) - 1;
  task.spec.other_edges = false;
  for (const Gap& gap : task.gaps) {
    for (const std::size_t parent : Members{task.settled_first}) {
      task.spec.edges.push_back({.from = parent, .to = gap.attribute});
    }
  }
  return task;
}

GapTask andromeda_task(const std::filesystem::path& data) {
  GapTask task = read_task(data / andromeda_file, 54, {"day"},
                           {"temperature", "pH", "conductivity", "salinity", "oxygen", "turbidity"},
                           KernelKind::rbf);
  task.gaps = {gap_in(3, 21, 30), gap_in(4, 31, 40)};
  return task;
}

}  // namespace sonde
