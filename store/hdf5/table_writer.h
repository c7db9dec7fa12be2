#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sonde/store/hdf5/handle.h"
#include "sonde/store/schema.h"

namespace sonde::hdf5 {

/// Adds an empty table to a file.
void create_table(const Handle& file, const char* name, std::span<const ColumnSpec> columns);

/// The types and widths that these columns of a table have, as a TableWriter needs them.
[[nodiscard]] std::vector<ColumnSpec> stored_columns(const Handle& file, const char* name,
                                                     std::span<const std::string> columns);

/// Appends to the columns of a table, holding at most one chunk of rows in memory.
class TableWriter {
 public:
  TableWriter(const Handle& file, const char* name, std::span<const ColumnSpec> columns);

  /// Every column must be set once in each row.
  void set(std::size_t column, const Datum& datum) { columns_[column].set(held_, datum); }
  void end_row();

  /// Hands the rows held to the library.
  void flush();

  [[nodiscard]] std::uint64_t rows() const { return written_ + held_; }

 private:
  class ColumnBuffer {
   public:
    ColumnBuffer(const Handle& group, const ColumnSpec& spec);
    void set(std::size_t row, const Datum& datum);
    void write(std::uint64_t first, std::size_t count);

   private:
    void set_text(std::size_t row, std::string_view text);

    ColumnType type_;
    Handle dataset_;
    Handle memory_type_;
    std::size_t width_;
    std::vector<char> bytes_;
    std::vector<std::string> texts_;  ///< What `bytes_` points to, if their length varies.
  };

  std::vector<ColumnBuffer> columns_;  ///< The last numbers the rows.
  std::uint64_t written_ = 0;
  std::size_t held_ = 0;
};

}  // namespace sonde::hdf5
