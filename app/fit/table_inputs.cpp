#include "sonde/app/fit/table_inputs.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "sonde/core/positions.h"

namespace sonde {
namespace {

constexpr double largest_input = 1e100;

struct Axes {
  std::string_view east;
  std::string_view north;
  bool degrees = false;
};

constexpr std::array<Axes, 6> axis_words{{{"longitude", "latitude", true},
                                          {"long", "lat", true},
                                          {"lon", "lat", true},
                                          {"lng", "lat", true},
                                          {"east", "north"},
                                          {"x", "y"}}};

/// The words in which alone two names differ.
const Axes* axes_of(const std::string& east, const std::string& north) {
  for (const Axes& axes : axis_words) {
    for (auto at = east.find(axes.east); at != std::string::npos;
         at = east.find(axes.east, at + 1)) {
      if (std::string(east).replace(at, axes.east.size(), axes.north) == north) {
        return &axes;
      }
    }
  }
  return nullptr;
}

void pair_position(std::vector<TableInput>& inputs) {
  for (TableInput& east : inputs) {
    for (TableInput& north : inputs) {
      if (const Axes* axes = axes_of(folded(east.column), folded(north.column))) {
        const std::size_t group = std::min(east.spec.group, north.spec.group);
        east.spec = {axes->degrees ? "lon" : "x", group};
        north.spec = {axes->degrees ? "lat" : "y", group};
        east.units = north.units = axes->degrees ? "metres" : "";
        return;
      }
    }
  }
}

void read_plain_input(const Table& table, TableInput& input) {
  const std::size_t column = named_column(table, input.column);
  const bool dated = table.holds_dates(column);
  input.units = dated ? "days" : "";
  input.values = dated ? table.days(column) : table.numbers(column);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (std::abs(input.values[row]) > largest_input) {
      table.fail(row, column, "is over the limit of 1e100");
    }
  }
}

}  // namespace

std::vector<TableInput> named_inputs(std::span<const std::string> columns) {
  std::vector<TableInput> inputs;
  for (const std::string& column : columns) {
    inputs.push_back({.column = column, .spec = {column, inputs.size()}});
  }
  pair_position(inputs);
  std::vector<std::size_t> groups;  // They are numbered without gaps.
  for (TableInput& input : inputs) {
    const auto at =
        static_cast<std::size_t>(std::ranges::find(groups, input.spec.group) - groups.begin());
    if (at == groups.size()) {
      groups.push_back(input.spec.group);
    }
    input.spec.group = at;
  }
  return inputs;
}

void read_inputs(const Table& table, std::span<TableInput> inputs) {
  std::vector<TableInput*> degrees;
  for (TableInput& input : inputs) {
    if (input.units != "metres") {
      read_plain_input(table, input);
    } else {
      degrees.insert(input.spec.name == "lon" ? degrees.begin() : degrees.end(), &input);
    }
  }
  if (!degrees.empty()) {
    const std::size_t lon = named_column(table, degrees[0]->column);
    const std::size_t lat = named_column(table, degrees[1]->column);
    for (const Point point : read_degrees(table, lon, lat).planar) {
      degrees[0]->values.push_back(point.x);
      degrees[1]->values.push_back(point.y);
    }
  }
}

std::size_t named_column(const Table& table, const std::string& name) {
  if (const auto column = table.find(name)) {
    return *column;
  }
  throw InputError(table.where_header(), unknown_name("column", name, table.header()));
}

}  // namespace sonde
