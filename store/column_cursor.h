#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "sonde/core/geometry.h"
#include "sonde/store/reader.h"
#include "sonde/store/schema.h"

namespace sonde {

/// One column, read a block at a time as its rows are asked for. It is quick if they rise.
/// `Values` is Integers, Doubles or Texts.
template <class Values>
class ColumnCursor {
 public:
  ColumnCursor(TableReader table, std::string column)
      : table_(std::move(table)), column_(std::move(column)) {}

  /// The value lasts until the next call. Throws InputError if there is no such row.
  const typename Values::value_type& operator[](std::uint64_t row) {
    if (row - first_ >= values_.size()) {
      if (row >= table_.rows()) {
        table_.fail("it has fewer rows than the other tables call for");
      }
      first_ = row / block_rows * block_rows;
      values_ = table_.read<Values>(
          column_, {first_, std::min<std::uint64_t>(block_rows, table_.rows() - first_)});
    }
    return values_[row - first_];
  }

 private:
  TableReader table_;
  std::string column_;
  std::uint64_t first_ = 0;
  Values values_;
};

/// Two columns that hold positions.
class PointCursor {
 public:
  explicit PointCursor(const TableReader& table, const std::string& prefix = "")
      : x_(table, prefix + "x"), y_(table, prefix + "y") {}

  Point operator[](std::uint64_t row) { return {x_[row], y_[row]}; }

 private:
  ColumnCursor<Doubles> x_;
  ColumnCursor<Doubles> y_;
};

}  // namespace sonde
