#include "sonde/models/acygp/belief/data_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <unordered_map>

#include "sonde/core/dates.h"
#include "sonde/core/positions.h"
#include "sonde/core/table.h"
#include "sonde/models/acygp/belief/row_places.h"
#include "sonde/models/acygp/column_values.h"
#include "sonde/sim/world/bank.h"

namespace sonde {
namespace {

using Eigen::Index;

Table read_data_table(const Options& options, const ModelSpec& spec) {
  std::vector<std::string> names = position_columns();
  names.emplace_back("id");
  for (const AttributeSpec& attribute : spec.attributes) {
    names.push_back(attribute.name);
  }
  for (const InputSpec& input : spec.inputs) {
    names.push_back(input.name);
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return read_table(options, "data", names);
}

/// By attribute, and then by row. An attribute with no column has no rows.
std::vector<std::vector<double>> read_values(const Table& table, const AcyGpSetting& setting) {
  std::vector<std::vector<double>> values(setting.modelled());
  bool any_column = false;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const AttributeSpec& attribute = setting.spec.attributes[at];
    if (const std::optional<std::size_t> column = table.find(attribute.name)) {
      // Noise can take a number out of its attribute's range.
      const bool blurred = setting.domain->traits[at].noise.sd > 0;
      values[at] = column_values(table, *column, blurred ? AttributeSpec{} : attribute);
      any_column = true;
    }
  }
  if (!any_column) {
    (void)table.column(setting.spec.attributes[0].name);  // Throws, and says how to rename one.
  }
  return values;
}

double mission_time(const Options& options, bool dated) {
  const Value& given = options.value("date");
  const auto* text = given.as<std::string>();
  if (!dated && given.as<std::int64_t>() != nullptr) {
    return static_cast<double>(*given.as<std::int64_t>());
  }
  if (!dated && given.as<double>() != nullptr && std::isfinite(*given.as<double>())) {
    return *given.as<double>();
  }
  const std::string written = text != nullptr ? *text : spell(given);
  const std::optional<double> day = spelled_date(written, DayOrder::day_first);
  if (!dated || !day || day != spelled_date(written, DayOrder::month_first)) {
    options.fail("date", dated ? "'date' must be a date such as 2024-03-15"
                               : "'date' must be a number, as the data's times are");
  }
  return *day;
}

/// Of each row, counted from the mission's. All are 0 if time is no input.
std::vector<double> read_times(const Options& options, const Table& table,
                               const StudyInputs& inputs) {
  const auto input = std::ranges::find(inputs.roles, InputRole::time);
  if (input == inputs.roles.end() || table.rows() == 0) {
    return std::vector<double>(table.rows());
  }
  const std::size_t column = table.column(inputs.specs[input - inputs.roles.begin()].name);
  const bool dated = table.holds_dates(column);
  std::vector<double> times = dated ? table.days(column) : table.numbers(column);
  const double now = options.has("date") ? mission_time(options, dated) : std::ranges::max(times);
  for (double& time : times) {
    time -= now;
  }
  return times;
}

/// The rows that are points of their own.
class FurtherPoints {
 public:
  FurtherPoints(const Table& table, const RowPlaces& places) : table_(table), places_(places) {}

  Index add(std::size_t row) {
    rows_.push_back(row);
    return std::ssize(rows_) - 1;
  }

  void append_to(AcyGpSetting& setting, const StudyInputs& inputs,
                 std::span<const double> times) const {
    const Index sites = setting.points();
    setting.inputs.conservativeResize(sites + std::ssize(rows_), Eigen::NoChange);
    setting.known.conservativeResize(sites + std::ssize(rows_), Eigen::NoChange);
    for (Index input = 0; input < setting.inputs.cols(); ++input) {
      const InputRole role = inputs.roles[input];
      auto column = setting.inputs.col(input);
      if (role == InputRole::column) {
        fill_known({.name = inputs.specs[input].name}, column);
        continue;
      }
      for (Index point = 0; point < column.size(); ++point) {
        if (role == InputRole::time) {
          column[point] = point < sites ? 0 : times[rows_[point - sites]];
        } else {
          const Point position = point < sites ? places_.site_positions[point]
                                               : places_.positions[rows_[point - sites]];
          column[point] = role == InputRole::east ? position.x : position.y;
        }
      }
    }
    for (Index known = 0; known < setting.known.cols(); ++known) {
      fill_known(setting.spec.attributes[setting.modelled() + known], setting.known.col(known));
    }
  }

 private:
  /// A row at a site has the site's value, and any other has its own.
  void fill_known(const AttributeSpec& known, Eigen::Ref<Eigen::VectorXd> values) const {
    std::vector<double> cells;
    for (Index point = values.size() - std::ssize(rows_); const std::size_t row : rows_) {
      if (const std::optional<Site> site = places_.sites[row]) {
        values[point++] = values[point_of(*site)];
        continue;
      }
      const std::size_t column = table_.column(known.name);
      if (cells.empty()) {
        cells = column_values(table_, column, known);
      }
      if (std::isnan(cells[row])) {
        table_.fail(row, column, "the model needs, since this row is at none of the sites");
      }
      values[point++] = cells[row];
    }
  }

  const Table& table_;
  const RowPlaces& places_;
  std::vector<std::size_t> rows_;
};

void add_readings(const Table& table, Attribute attribute, std::span<const double> values,
                  std::span<const Site> points, AcyGpSetting& setting) {
  const Domain& domain = *setting.domain;
  const Noise& noise = domain.traits[index(attribute)].noise;
  std::unordered_map<Site, std::size_t> first_rows;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) {
      continue;
    }
    const auto refuse = [&](std::string_view cause) {
      table.fail(row, table.column(domain.attributes[index(attribute)]), cause);
    };
    if (std::abs(values[row]) > largest_real) {
      refuse("is too large for a reading; leave the cell empty if it is unknown");
    }
    const std::size_t first = first_rows.try_emplace(points[row], row).first->second;
    if (noise.exact() && values[first] != values[row]) {
      refuse(fmt::format(
          "disagrees with line {} for the same {}, though no sensor gives this attribute any noise",
          table.where(first).line, domain.sites.noun()));
    }
    setting.data.push_back({{attribute, points[row], noise}, values[row]});
  }
}

}  // namespace

void add_data_file(const Options& options, const StudyInputs& inputs, AcyGpSetting& setting) {
  const Table table = read_data_table(options, setting.spec);
  const std::vector<std::vector<double>> values = read_values(table, setting);
  std::vector<bool> read(table.rows());
  for (const std::vector<double>& column : values) {
    for (std::size_t row = 0; row < column.size(); ++row) {
      read[row] = read[row] || !std::isnan(column[row]);
    }
  }
  const RowPlaces places = locate_rows(table, read, *setting.domain);
  const std::vector<double> times = read_times(options, table, inputs);

  FurtherPoints further(table, places);
  std::vector<Site> points(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (read[row]) {
      points[row] = places.sites[row] && times[row] == 0
                        ? *places.sites[row]
                        : static_cast<Site>(setting.points() + further.add(row));
    }
  }
  further.append_to(setting, inputs, times);
  for (std::uint32_t attribute = 0; attribute < values.size(); ++attribute) {
    add_readings(table, Attribute{attribute}, values[attribute], points, setting);
  }
}

}  // namespace sonde
