#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "sonde/core/csv.h"
#include "sonde/core/error.h"
#include "sonde/core/options.h"

namespace sonde {

inline constexpr std::size_t most_table_megabytes = 500;

/// Pairs of our name for a column and the name that a file uses.
using Renames = std::vector<std::pair<std::string, std::string>>;

/// A user's table, as people and spreadsheets save one. Every table in Sonde is read by this.
/// Whatever is wrong throws InputError with the file, line and cause.
///
///     const Table sites = read_table(options, "sites", {"id", "depth"});
///     const std::vector<double> depths = sites.numbers(sites.column("depth"));
class Table {
 public:
  /// Parses `text`, which messages call `file`. `names` are the columns that the caller may ask
  /// for. They tell the header from a title, and match it whatever its letter case and spaces.
  /// A rename whose column is not there does nothing.
  Table(std::string_view text, std::string file, std::span<const std::string> names,
        const Renames& renames = {});

  [[nodiscard]] std::size_t rows() const { return csv_.lines.size(); }

  [[nodiscard]] char separator() const { return csv_.separator; }

  /// In our spelling where we have one. A column may have no name.
  [[nodiscard]] std::span<const std::string> header() const { return csv_.header; }

  [[nodiscard]] std::span<const std::string> written_header() const { return written_; }

  [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const;

  /// Throws if there is no such column.
  [[nodiscard]] std::size_t column(const std::string& name) const;

  /// Whether a column has this name by a rename.
  [[nodiscard]] bool renamed(const std::string& name) const { return renamed_.contains(name); }

  [[nodiscard]] std::string_view text(std::size_t row, std::size_t column) const {
    const std::size_t cell = row * csv_.header.size() + column;
    return {csv_.bytes.data() + csv_.ends[cell], csv_.ends[cell + 1] - csv_.ends[cell]};
  }

  /// Throws if the value is missing.
  [[nodiscard]] bool flag(std::size_t row, std::size_t column) const {
    const std::string_view cell = text(row, column);
    const bool digit = cell.size() == 1 && (cell[0] | 1) == '1';
    return digit ? cell[0] == '1' : worded_flag(row, column);
  }
  [[nodiscard]] std::optional<bool> optional_flag(std::size_t row, std::size_t column) const;

  /// The cell's index among `labels`, in any letter case. Throws if it is there and is none of
  /// them.
  [[nodiscard]] std::optional<std::size_t> optional_label(
      std::size_t row, std::size_t column, std::span<const std::string> labels) const;

  /// Numbers come by the column, since "1,234" may need its neighbours to show what it means.
  /// They are finite. The first form throws if one is missing.
  [[nodiscard]] std::vector<double> numbers(std::size_t column) const;
  [[nodiscard]] std::vector<std::optional<double>> optional_numbers(std::size_t column) const;

  /// The same for numbers that may be of different things, so that none is out of line.
  [[nodiscard]] std::vector<std::optional<double>> unlike_numbers(std::size_t column) const;

  /// Whether the first cell that is not missing is a date. 20240315 is one only under a header that
  /// says "date".
  [[nodiscard]] bool holds_dates(std::size_t column) const;

  /// Dates (see spelled_date()) as days since the start of 1970. They come by the column, since
  /// 01/02/2024 needs its neighbours to show which is the day. The first form throws if one is
  /// missing.
  [[nodiscard]] std::vector<double> days(std::size_t column) const;
  [[nodiscard]] std::vector<std::optional<double>> optional_days(std::size_t column) const;

  /// The row's cell in the column `id`; if there is no such column, its number from 1.
  [[nodiscard]] std::string id(std::size_t row) const;

  [[nodiscard]] Location where(std::size_t row) const { return {file_, csv_.lines[row]}; }
  [[nodiscard]] Location where_header() const { return {file_, csv_.header_line}; }

  /// Throws "file:line: column 'x' has '7 m', which " followed by `cause`.
  [[noreturn]] void fail(std::size_t row, std::size_t column, std::string_view cause) const;

 private:
  void rename(std::span<const std::string> written, const Renames& renames);
  [[nodiscard]] bool worded_flag(std::size_t row, std::size_t column) const;

  std::string file_;
  Csv csv_;
  std::vector<std::string> written_;
  std::unordered_map<std::string, std::size_t> columns_;
  std::unordered_set<std::string> renamed_;
};

/// The option `columns`, which whatever reads tables declares beside its files.
[[nodiscard]] Option columns_option();

struct TableRequest {
  std::string option;              ///< The setting that names the file.
  std::vector<std::string> names;  ///< As for Table.
};

/// Reads files that share one `columns` setting. A rename holds in each file that has its column,
/// or only in one if written as "roads.id". Throws if a rename holds in none.
[[nodiscard]] std::vector<Table> read_tables(const Options& options,
                                             std::span<const TableRequest> requests);

[[nodiscard]] Table read_table(const Options& options, std::string option,
                               std::vector<std::string> names);

}  // namespace sonde
