#include "sonde/app/fit/filled_table.h"

#include <fmt/core.h>

#include <algorithm>

#include <cmath>
#include <ostream>
#include <utility>

#include "sonde/core/spelling.h"
#include "sonde/store/csv.h"

namespace sonde {
namespace {

/// Builds one line of the table.
class LineWriter {
 public:
  explicit LineWriter(const Table& table)
      : separator_(table.separator() == '|' ? ',' : table.separator()) {}

  /// A number such as -1,5 is no formula, so it needs no guard.
  void add(std::string_view cell) {
    if (spelled_number(cell, '.') || spelled_number(cell, ',')) {
      line_ += cell.find(separator_) == std::string_view::npos ? std::string(cell)
                                                               : fmt::format("\"{}\"", cell);
    } else {
      append_csv_text(line_, cell);
    }
    line_ += separator_;
  }

  [[nodiscard]] std::string finish() {
    line_.back() = '\n';
    return std::exchange(line_, {});
  }

 private:
  char separator_;
  std::string line_;
};

/// For each column of the table, the attribute that it holds, unless that is a known one.
std::vector<std::optional<std::size_t>> attributes_by_column(const TableTask& task) {
  std::vector<std::optional<std::size_t>> attributes(task.table.header().size());
  for (std::size_t i = 0; i < task.columns.size(); ++i) {
    if (!task.model.spec.attributes[i].known) {
      attributes[task.columns[i].column] = i;
    }
  }
  return attributes;
}

std::string_view written_cell(const TableTask& task, std::size_t row, std::size_t column) {
  const Csv& csv = task.written;
  if (csv.header_line != task.table.where_header().line ||
      csv.separator != task.table.separator()) {
    return task.table.text(row, column);
  }
  const std::size_t cell = row * csv.header.size() + column;
  return std::string_view(csv.bytes).substr(csv.ends[cell], csv.ends[cell + 1] - csv.ends[cell]);
}

std::string free_name(const Table& table, const std::string& wanted) {
  std::string name = wanted;
  for (int copy = 2; std::ranges::count(table.written_header(), name) > 0; ++copy) {
    name = fmt::format("{}_{}", wanted, copy);
  }
  return name;
}

bool has_decimal_commas(const TableTask& task) {
  const auto shows_one = [&](std::size_t column, std::size_t row, double value) {
    const std::string_view cell = task.table.text(row, column);
    return cell.find(',') != std::string_view::npos && spelled_number(cell, ',') == value;
  };
  for (std::size_t row = 0; row < task.table.rows(); ++row) {
    for (Eigen::Index at = 0; const AttributeColumn& column : task.columns) {
      if (shows_one(column.column, row,
                    task.observations.values(static_cast<Eigen::Index>(row), at++))) {
        return true;
      }
    }
    for (const TableInput& input : task.inputs) {
      if (shows_one(named_column(task.table, input.column), row, input.values[row])) {
        return true;
      }
    }
  }
  return false;
}

/// Writes the cells of one attribute.
class CellWriter {
 public:
  CellWriter(const TableTask& task, const Prediction& prediction, std::size_t attribute,
             bool decimal_commas)
      : table_(task.table),
        column_(task.columns[attribute].column),
        spec_(task.model.spec.attributes[attribute]),
        values_(task.observations.values.col(static_cast<Eigen::Index>(attribute))),
        means_(prediction.means.col(static_cast<Eigen::Index>(attribute))),
        sds_(prediction.sds.col(static_cast<Eigen::Index>(attribute))),
        decimal_commas_(decimal_commas),
        labels_(spec_.type == AttributeType::binary ? flag_spellings() : spec_.labels) {}

  void write(std::size_t row, LineWriter& line) const {
    const auto at = static_cast<Eigen::Index>(row);
    const bool given = !std::isnan(values_[at]);
    line.add(given ? std::string(table_.text(row, column_)) : filling(means_[at], sds_[at]));
    line.add(number(given ? 0 : sds_[at]));
    if (spec_.type == AttributeType::binary) {
      line.add(number(given ? values_[at] : means_[at]));
    }
  }

 private:
  [[nodiscard]] std::vector<std::string> flag_spellings() const {
    std::vector<std::string> spellings{"0", "1"};
    for (Eigen::Index row = values_.size(); row-- > 0;) {
      if (!std::isnan(values_[row])) {
        spellings[static_cast<std::size_t>(values_[row])] =
            table_.text(static_cast<std::size_t>(row), column_);
      }
    }
    return spellings;
  }

  [[nodiscard]] std::string number(double value, int digits = 6) const {
    std::string text = fmt::format("{:.{}g}", value, digits);
    std::ranges::replace(text, '.', decimal_commas_ ? ',' : '.');
    return text;
  }

  /// A number has digits down to a hundred-thousandth of its sd, however large its offset.
  [[nodiscard]] std::string filling(double mean, double sd) const {
    if (!labels_.empty()) {
      return labels_.at(static_cast<std::size_t>(std::lround(mean)));
    }
    if (spec_.type == AttributeType::count) {
      return fmt::format("{:.0f}", mean);
    }
    if (spec_.type == AttributeType::fraction && mean < 1e-9 * spec_.whole) {
      return "0";
    }
    const double offset_digits = std::abs(mean) > sd ? std::log10(std::abs(mean) / sd) : 0;
    return number(mean, 6 + static_cast<int>(std::min(offset_digits, 9.0)));
  }

  const Table& table_;
  std::size_t column_;
  const AttributeSpec& spec_;
  Eigen::VectorXd values_;
  Eigen::VectorXd means_;
  Eigen::VectorXd sds_;
  bool decimal_commas_;
  std::vector<std::string> labels_;  ///< None for a number.
};

}  // namespace

std::string filled_header(const TableTask& task) {
  LineWriter line(task.table);
  for (std::size_t column = 0; const auto attribute : attributes_by_column(task)) {
    const std::string& name = task.table.written_header()[column++];
    line.add(name);
    if (attribute) {
      line.add(free_name(task.table, name + "_sd"));
      if (task.model.spec.attributes[*attribute].type == AttributeType::binary) {
        line.add(free_name(task.table, name + "_chance"));
      }
    }
  }
  return line.finish();
}

void write_filled_table(const TableTask& task, const Prediction& prediction, std::ostream& out) {
  const bool decimal_commas = has_decimal_commas(task);
  std::vector<CellWriter> writers;
  for (std::size_t i = 0; i < task.columns.size(); ++i) {
    writers.emplace_back(task, prediction, i, decimal_commas);
  }
  const std::vector<std::optional<std::size_t>> attributes = attributes_by_column(task);
  out << filled_header(task);
  LineWriter line(task.table);
  for (std::size_t row = 0; row < task.table.rows(); ++row) {
    for (std::size_t column = 0; column < attributes.size(); ++column) {
      if (const auto attribute = attributes[column]) {
        writers[*attribute].write(row, line);
      } else {
        line.add(written_cell(task, row, column));
      }
    }
    out << line.finish();
  }
}

}  // namespace sonde
