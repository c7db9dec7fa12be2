#include "sonde/core/csv.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <exception>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "sonde/core/error.h"
#include "sonde/core/spelling.h"
#include "sonde/core/unicode.h"

namespace sonde {
namespace {

constexpr std::string_view separators = ",;\t|";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::size_t header_search_lines = 100;
constexpr std::size_t most_columns = 1'000'000;

std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && (is_space(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_space(text.front()) ? 1 : no_break_space.size());
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_space(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// Walks through text a line at a time.
class Lines {
 public:
  explicit Lines(std::string_view text)
      : rest_(text), end_(text.find('\n') == std::string_view::npos ? '\r' : '\n') {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::size_t number() const { return number_; }  ///< Of the line last taken.

  /// With its ending, if it has one.
  std::string_view take() {
    const std::string_view line = rest_.substr(0, std::min(rest_.find(end_), rest_.size() - 1) + 1);
    rest_.remove_prefix(line.size());
    ++number_;
    return line;
  }

 private:
  std::string_view rest_;
  char end_;
  std::size_t number_ = 0;
};

/// libcsv, calling `sink.cell(text)` and `sink.end_row()`. Their exceptions wait until it returns.
template <class Sink>
class Parser {
 public:
  Parser(char separator, unsigned char options, Sink& sink) : sink_(sink) {
    csv_init(&parser_, options);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser_, 1 << 16);
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&parser_); }

  /// Both return false if the quotes are wrong.
  bool feed(std::string_view text) {
    return checked(csv_parse(&parser_, text.data(), text.size(), on_cell, on_row, this) ==
                   text.size());
  }
  bool finish() { return checked(csv_fini(&parser_, on_cell, on_row, this) == 0); }

 private:
  static void on_cell(void* text, std::size_t size, void* self) {
    guarded(self, [&](Sink& sink) { sink.cell(trimmed({static_cast<const char*>(text), size})); });
  }

  static void on_row(int /*ending*/, void* self) {
    guarded(self, [](Sink& sink) { sink.end_row(); });
  }

  template <class Call>
  static void guarded(void* self, Call call) {
    auto& parser = *static_cast<Parser*>(self);
    try {
      if (!parser.failure_) {
        call(parser.sink_);
      }
    } catch (...) {
      parser.failure_ = std::current_exception();
    }
  }

  [[nodiscard]] bool checked(bool parsed) const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    return parsed;
  }

  csv_parser parser_{};
  Sink& sink_;
  std::exception_ptr failure_;
};

/// How much a line looks like the header.
struct Resemblance {
  const std::unordered_set<std::string>& expected;
  std::unordered_set<std::string> matches;
  std::size_t repeats = 0;
  std::size_t filled = 0;

  void cell(std::string_view text) {
    filled += text.empty() ? 0 : 1;
    if (std::string name = folded(text); expected.contains(name)) {
      repeats += matches.insert(std::move(name)).second ? 0 : 1;
    }
  }
  void end_row() {}

  /// Repeats count against it: where sites are numbered, a row of 0s and 1s is full of names.
  [[nodiscard]] std::size_t score() const {
    return matches.size() - std::min(repeats, matches.size());
  }
};

/// NumPy writes a header as a comment, "# x,y". An id such as "#7" is no comment.
std::string_view without_comment_mark(std::string_view line) {
  const bool marked = line.starts_with("# ") || line.starts_with("##");
  return marked ? line.substr(std::min(line.find_first_not_of("# "), line.size())) : line;
}

bool is_comment(std::string_view line) { return without_comment_mark(line).size() < line.size(); }

/// Returns the header's line and the separator. With no name to go by, the fullest line wins.
std::pair<std::size_t, char> find_header(Lines lines, std::span<const std::string> names) {
  std::unordered_set<std::string> expected;
  std::ranges::transform(names, std::inserter(expected, expected.end()), folded);

  std::pair<std::size_t, char> best{0, ','};
  std::tuple<std::size_t, bool, std::size_t> best_rank{0, false, 0};
  while (!lines.done() && lines.number() < header_search_lines) {
    const std::string_view line = lines.take();
    for (const char separator : separators) {
      if (separator != ',' && line.find(separator) == std::string_view::npos) {
        continue;
      }
      Resemblance seen{.expected = expected};
      Parser parser(separator, 0, seen);
      parser.feed(without_comment_mark(line));
      parser.finish();
      const std::tuple rank{seen.score(), !is_comment(line), seen.score() == 0 ? seen.filled : 0};
      if (seen.filled > 0 && rank > best_rank) {
        best_rank = rank;
        best = {lines.number(), separator};
      }
    }
  }
  return best;
}

/// The cells of one row.
struct CellCount {
  std::size_t all = 0;
  std::size_t filled = 0;  ///< Up to the last that is not empty.

  void cell(std::string_view text) {
    ++all;
    filled = text.empty() ? filled : all;
  }
  void end_row() {}

  [[nodiscard]] bool fits(std::size_t width) const { return filled <= width && width <= all; }
};

/// For a line below the header. Throws InputError if it could be a comment or a row.
bool is_skipped(std::string_view line, const Csv& csv, const Location& where) {
  if (!is_comment(line)) {
    return trimmed(line).empty() || (line.starts_with('#') && csv.header.size() > 1 &&
                                     line.find(csv.separator) == std::string_view::npos);
  }
  CellCount count;
  Parser parser(csv.separator, 0, count);
  parser.feed(line);
  parser.finish();
  if (count.fits(csv.header.size())) {
    throw InputError(where,
                     "this line starts like a comment, but has as many cells as a row. If it is a "
                     "row, put its first cell in quotes; if not, move it above the header");
  }
  return true;
}

/// Takes the header and then rows as wide as it. Drops empty rows, empty trailing columns, and the
/// header where it comes again, as in files that were joined.
class Rows {
 public:
  Rows(Csv& csv, const std::string& file) : csv_(csv), where_{.file = file} {}

  /// Of the row being read, or else of the last one.
  [[nodiscard]] const Location& where() const { return where_; }
  [[nodiscard]] bool within_row() const { return within_row_; }

  void start_row(std::size_t line) {
    where_.line = line;
    within_row_ = true;
  }

  void cell(std::string_view text) {
    count_.cell(text);
    if (count_.all > most_columns) {
      throw InputError(where_, fmt::format("the row is over the limit of {} cells", most_columns));
    }
    if (width_ == 0) {
      csv_.header.emplace_back(text);
    } else if (count_.all <= width_) {
      for (const char byte : text) {  // Faster than append() for cells of a byte or two.
        csv_.bytes.push_back(byte);
      }
      csv_.ends.push_back(static_cast<std::uint32_t>(csv_.bytes.size()));
    }
  }

  void end_row() {
    if (width_ == 0) {
      width_ = count_.filled;
      csv_.header.resize(width_);
      header_could_be_a_row_ = width_ < 2 || std::ranges::all_of(csv_.header, is_number_or_flag);
    } else if (count_.filled == 0 || repeats_header()) {
      csv_.ends.resize(csv_.lines.size() * width_ + 1);
      csv_.bytes.resize(csv_.ends.back());
    } else if (!count_.fits(width_)) {
      throw InputError(where_,
                       fmt::format("the row is too {}: the header on line {} has {} cells, and "
                                   "this has {}",
                                   count_.all < width_ ? "short" : "long", csv_.header_line, width_,
                                   count_.all < width_ ? count_.all : count_.filled));
    } else {
      csv_.lines.push_back(static_cast<std::uint32_t>(where_.line));
    }
    count_ = {};
    within_row_ = false;
  }

 private:
  static bool is_number_or_flag(std::string_view text) {
    return text.empty() || spelled_flag(text) || spelled_number(text, '.');
  }

  [[nodiscard]] bool repeats_header() const {
    if (header_could_be_a_row_ || count_.filled != width_) {
      return false;
    }
    auto end = csv_.ends.end() - static_cast<std::ptrdiff_t>(width_);
    return std::ranges::all_of(csv_.header, [&](const std::string& name) {
      const std::uint32_t start = *(end - 1);
      const std::string_view cell = std::string_view(csv_.bytes).substr(start, *end++ - start);
      return cell == name || (!is_ascii(name) && composed(cell) == composed(name));
    });
  }

  Csv& csv_;
  Location where_;
  bool within_row_ = false;
  std::size_t width_ = 0;
  bool header_could_be_a_row_ = false;
  CellCount count_;
};

void read_rows(Lines lines, const std::string& file, Csv& csv) {
  constexpr std::string_view unclosed = "a quote opens in this row and never closes";
  Rows rows(csv, file);
  Parser parser(csv.separator, CSV_STRICT | CSV_STRICT_FINI, rows);
  Location where{.file = file};
  while (!lines.done()) {
    std::string_view line = lines.take();
    where.line = lines.number();
    if (!rows.within_row()) {
      line = without_byte_order_mark(line);
      if (lines.number() == csv.header_line) {
        line = without_comment_mark(line);
      } else if (lines.number() < csv.header_line || is_skipped(line, csv, where)) {
        continue;
      }
      rows.start_row(lines.number());
    }
    if (!parser.feed(line)) {
      throw InputError(rows.where(), rows.where().line < lines.number()
                                         ? unclosed
                                         : "a quote is out of place; put the whole cell in "
                                           "quotes, and double any quote within it");
    }
  }
  if (!parser.finish()) {
    throw InputError(rows.where(), unclosed);
  }
}

}  // namespace

Csv parse_csv(std::string_view text, const std::string& file,
              std::span<const std::string> expected) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError({.file = file}, "this is not UTF-8 text; save the table as CSV in UTF-8");
  }
  text = without_byte_order_mark(text);
  Csv csv;
  std::tie(csv.header_line, csv.separator) = find_header(Lines(text), expected);
  if (csv.header_line == 0) {
    throw InputError({.file = file}, fmt::format("the table is empty, or its header is not in the "
                                                 "first {} lines",
                                                 header_search_lines));
  }
  csv.ends.reserve(text.size() / 2 + 2);
  csv.bytes.reserve(text.size());
  read_rows(Lines(text), file, csv);
  return csv;
}

std::string folded(std::string_view name) {
  const std::string lowered = is_ascii(name) ? "" : composed_in_lower_case(name);
  std::string plain;
  for (const unsigned char byte :
       without_zero_decimals(trimmed(lowered.empty() ? name : lowered))) {
    const bool gap = std::isspace(byte) != 0 || byte == '-' || byte == '_';
    if (!gap || !plain.ends_with('_')) {
      plain += gap ? '_' : static_cast<char>(std::tolower(byte));
    }
  }
  return plain;
}

}  // namespace sonde
