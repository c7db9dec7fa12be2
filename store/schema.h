#pragma once

// The tables of a results file. To add a column, add a member here and a line in schema.cpp.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sonde {

/// Tables are compressed, and best read, this many rows at a time.
inline constexpr std::size_t block_rows = 8192;

/// Stands for a number that is not there. In a text column it becomes an empty text.
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// The width of a text whose longest value is not known beforehand.
inline constexpr std::size_t any_width = std::numeric_limits<std::size_t>::max();

/// The value of one column in one row.
using Datum = std::variant<std::int64_t, double, std::string_view>;

/// What the columns need to know of a study. Widths are the most bytes that a value can have.
struct Layout {
  std::size_t planner_width = any_width;
  std::size_t place_width = any_width;
  std::size_t site_width = any_width;
  std::size_t attribute_width = any_width;
  std::size_t label_width = 0;  ///< 0 if no attribute is a category.
  std::size_t ending_width = any_width;
  std::size_t answer_width = any_width;
  bool text_answers = false;
  bool geographic = false;  ///< Whether x,y are lon,lat.
  std::string score_units = "1";
  std::set<std::string> metrics{"regret"};  ///< Each is a column of `trials` and of `moves`.
};

/// Says which mission a row belongs to.
struct MissionId {
  std::string_view planner;
  std::int64_t case_index = 0;
  std::int64_t trial = 0;
};

struct TrialRow {
  static constexpr const char* table = "trials";
  MissionId mission;
  double score = missing;
  double start_score = missing;
  double expected = missing;
  Datum answer = missing;
  double confidence = missing;
  double answer_low = missing;
  double answer_high = missing;
  Datum true_answer = missing;
  std::int64_t moves = 0;
  double cost = missing;
  std::string_view ending;
  double risk = 0;
  double twin_loss = missing;
  double start_x = 0;
  double start_y = 0;
  double cpu_seconds = 0;
  std::map<std::string, double> metrics;  ///< Those left out are missing.
};

struct MoveRow {
  static constexpr const char* table = "moves";
  MissionId mission;
  std::int64_t step = 0;
  std::int64_t vehicle = 0;
  double time_s = 0;
  double energy_j = 0;
  double distance_m = 0;
  std::string_view from;
  std::string_view to;
  double from_x = 0;
  double from_y = 0;
  double x = 0;
  double y = 0;
  double risk = 0;
  std::int64_t failed = 0;
  double score = missing;
  double expected = missing;
  double cpu_seconds = 0;
  std::map<std::string, double> metrics;
};

struct ReadingRow {
  static constexpr const char* table = "readings";
  MissionId mission;
  std::int64_t step = 0;
  std::int64_t vehicle = 0;
  double time_s = 0;
  std::string_view site;
  std::string_view attribute;
  double value = missing;
  std::string_view label;
};

struct ReplayRow {
  static constexpr const char* table = "replays";
  MissionId mission;
  std::int64_t step = 0;
  std::string_view attribute;
  std::string_view site;
  double truth = missing;
  double mean = missing;
  double sd = missing;
};

struct ErrorRow {
  static constexpr const char* table = "errors";
  MissionId mission;
  std::int64_t seed = 0;
  std::string_view cause;
};

inline constexpr std::array table_names{TrialRow::table, MoveRow::table, ReadingRow::table,
                                        ReplayRow::table, ErrorRow::table};

enum class ColumnType { int32, int64, real, text };

struct ColumnSpec {
  std::string name;
  std::string long_name;
  ColumnType type = ColumnType::real;
  std::string units = "1";
  std::size_t width = any_width;  ///< Of a text.
};

/// A column, and where a row keeps its value.
template <class Row>
struct Field {
  ColumnSpec column;
  std::function<Datum(const Row&)> get;
};

/// The columns of a row's table, in order. Defined for the rows above.
template <class Row>
[[nodiscard]] std::vector<Field<Row>> fields(const Layout& layout);

template <>
std::vector<Field<TrialRow>> fields(const Layout& layout);
template <>
std::vector<Field<MoveRow>> fields(const Layout& layout);
template <>
std::vector<Field<ReadingRow>> fields(const Layout& layout);
template <>
std::vector<Field<ReplayRow>> fields(const Layout& layout);
template <>
std::vector<Field<ErrorRow>> fields(const Layout& layout);

}  // namespace sonde
