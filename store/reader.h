#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sonde/store/header.h"

namespace sonde {

/// Consecutive rows of a table.
struct Block {
  std::uint64_t first = 0;
  std::size_t size = 0;
};

using Integers = std::vector<std::int64_t>;
using Doubles = std::vector<double>;
using Texts = std::vector<std::string>;
using ColumnValues = std::variant<Integers, Doubles, Texts>;

/// One table of a results file, with whatever columns it has. Damage throws InputError.
///
///     for (const Block block : trials.blocks()) { use(trials.read<Doubles>("score", block)); }
class TableReader {
 public:
  [[nodiscard]] std::uint64_t rows() const;
  [[nodiscard]] const std::vector<std::string>& columns() const;

  /// Covers the table in pieces that are quick to read and small to hold.
  [[nodiscard]] std::vector<Block> blocks() const;

  [[nodiscard]] ColumnValues values(std::string_view column, Block block) const;

  /// `Values` is Integers, Doubles or Texts.
  template <class Values>
  [[nodiscard]] Values read(std::string_view column, Block block) const {
    ColumnValues any = values(column, block);
    if (!std::holds_alternative<Values>(any)) {
      fail("the column '" + std::string(column) + "' has the wrong type");
    }
    return std::get<Values>(std::move(any));
  }

  /// Throws InputError that names the file and table.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  friend class ResultsReader;
  struct State;
  std::shared_ptr<const State> state_;
};

/// The columns of `trials` that a scenario's gauges added, which `moves` has too.
[[nodiscard]] std::vector<std::string> gauge_columns(const TableReader& trials);

/// A results file as it was when opened, even while a run goes on adding to it.
class ResultsReader {
 public:
  /// Throws InputError if the file is missing, damaged, not Sonde's, or of a newer format.
  explicit ResultsReader(const std::filesystem::path& file);

  [[nodiscard]] const Header& header() const;
  [[nodiscard]] bool has_table(const std::string& name) const;
  [[nodiscard]] TableReader table(const std::string& name) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace sonde
