#include "sonde/store/hdf5/table_writer.h"

#include <fmt/core.h>
#include <hdf5_hl.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "sonde/store/hdf5/attributes.h"
#include "sonde/store/hdf5/dataset.h"

namespace sonde::hdf5 {
namespace {

/// Padding wider texts would cost more than pointing to them.
constexpr std::size_t widest_padded_text = 128;

const ColumnSpec row_numbers{row_scale, "row number", ColumnType::int64};

bool is_padded(const ColumnSpec& spec) {
  return spec.type == ColumnType::text && spec.width <= widest_padded_text;
}

Handle type_of(const ColumnSpec& spec) {
  switch (spec.type) {
    case ColumnType::int32:
      return Handle(H5Tcopy, H5T_NATIVE_INT32);
    case ColumnType::int64:
      return Handle(H5Tcopy, H5T_NATIVE_INT64);
    case ColumnType::real:
      return Handle(H5Tcopy, H5T_NATIVE_DOUBLE);
    case ColumnType::text:
      break;
  }
  return text_type(is_padded(spec) ? std::max<std::size_t>(spec.width, 1) : H5T_VARIABLE);
}

Handle create_column(const Handle& group, const ColumnSpec& spec) {
  const hsize_t empty = 0;
  const hsize_t unlimited = H5S_UNLIMITED;
  const hsize_t chunk = block_rows;
  const Handle settings(H5Pcreate, H5P_DATASET_CREATE);
  call(H5Pset_chunk, settings.id(), 1, &chunk);
  // Shuffling suits counters. Doubles and texts mostly repeat whole, which it would hide.
  if (spec.type == ColumnType::int32 || spec.type == ColumnType::int64) {
    call(H5Pset_shuffle, settings.id());
  }
  call(H5Pset_deflate, settings.id(), 1U);

  Handle dataset(H5Dcreate2, group, spec.name.c_str(), type_of(spec),
                 Handle(H5Screate_simple, 1, &empty, &unlimited), H5P_DEFAULT, settings,
                 H5P_DEFAULT);
  write_attribute(dataset, "long_name", spec.long_name);
  write_attribute(dataset, "units", spec.units);
  if (is_padded(spec)) {
    write_attribute(dataset, "_Encoding", "utf-8");  // Without it, xarray shows bytes.
  }
  return dataset;
}

}  // namespace

void create_table(const Handle& file, const char* name, std::span<const ColumnSpec> columns) {
  const Handle settings(H5Pcreate, H5P_GROUP_CREATE);
  call(H5Pset_link_creation_order, settings.id(), H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
  const Handle group(H5Gcreate2, file, name, H5P_DEFAULT, settings, H5P_DEFAULT);
  const Handle scale = create_column(group, row_numbers);
  call(H5DSset_scale, scale.id(), row_scale);
  for (const ColumnSpec& spec : columns) {
    call(H5DSattach_scale, create_column(group, spec).id(), scale.id(), 0U);
  }
}

std::vector<ColumnSpec> stored_columns(const Handle& file, const char* name,
                                       std::span<const std::string> columns) {
  const Handle group(H5Gopen2, file, name, H5P_DEFAULT);
  std::vector<ColumnSpec> specs;
  for (const std::string& column : columns) {
    const Handle type(H5Dget_type, Handle(H5Dopen2, group, column.c_str(), H5P_DEFAULT));
    const std::size_t bytes = H5Tget_size(type.id());
    ColumnSpec& spec = specs.emplace_back(ColumnSpec{.name = column});
    if (const H5T_class_t kind = call(H5Tget_class, type.id()); kind == H5T_INTEGER) {
      spec.type = bytes == sizeof(std::int32_t) ? ColumnType::int32 : ColumnType::int64;
    } else if (kind == H5T_STRING) {
      spec.type = ColumnType::text;
      spec.width = call(H5Tis_variable_str, type.id()) > 0 ? any_width : bytes;
    }
  }
  return specs;
}

TableWriter::TableWriter(const Handle& file, const char* name,
                         std::span<const ColumnSpec> columns) {
  const Handle group(H5Gopen2, file, name, H5P_DEFAULT);
  for (const ColumnSpec& spec : columns) {
    columns_.emplace_back(group, spec);
  }
  columns_.emplace_back(group, row_numbers);
  written_ = length(Handle(H5Dopen2, group, row_scale, H5P_DEFAULT));
}

void TableWriter::end_row() {
  columns_.back().set(held_, static_cast<std::int64_t>(rows()));
  ++held_;
  if (rows() % block_rows == 0) {
    flush();
  }
}

void TableWriter::flush() {
  if (held_ == 0) {
    return;
  }
  for (ColumnBuffer& column : columns_) {
    column.write(written_, held_);
  }
  written_ += std::exchange(held_, 0);
}

TableWriter::ColumnBuffer::ColumnBuffer(const Handle& group, const ColumnSpec& spec)
    : type_(spec.type),
      dataset_(H5Dopen2, group, spec.name.c_str(), H5P_DEFAULT),
      memory_type_(type_of(spec)),
      width_(H5Tget_size(memory_type_.id())),
      bytes_(width_ * block_rows),
      texts_(type_ == ColumnType::text && !is_padded(spec) ? block_rows : 0) {}

void TableWriter::ColumnBuffer::set(std::size_t row, const Datum& datum) {
  const auto store = [&](auto value) { std::memcpy(&bytes_[row * width_], &value, sizeof value); };
  switch (type_) {
    case ColumnType::int32:
      return store(static_cast<std::int32_t>(std::get<std::int64_t>(datum)));
    case ColumnType::int64:
      return store(std::get<std::int64_t>(datum));
    case ColumnType::real:
      return store(std::get<double>(datum));
    case ColumnType::text:
      if (const double* number = std::get_if<double>(&datum)) {
        return set_text(row, std::isnan(*number) ? "" : fmt::format("{}", *number));
      }
      return set_text(row, std::get<std::string_view>(datum));
  }
}

void TableWriter::ColumnBuffer::set_text(std::size_t row, std::string_view text) {
  char* place = &bytes_[row * width_];
  if (!texts_.empty()) {
    const char* pointer = texts_[row].assign(text).c_str();
    std::memcpy(place, &pointer, sizeof pointer);
  } else if (text.size() <= width_) {
    std::fill(std::ranges::copy(text, place).out, place + width_, '\0');
  } else {
    throw std::logic_error(fmt::format("'{}' is wider than its column of results", text));
  }
}

void TableWriter::ColumnBuffer::write(std::uint64_t first, std::size_t count) {
  const hsize_t size = first + count;
  call(H5Dset_extent, dataset_.id(), &size);
  call(H5Dwrite, dataset_.id(), memory_type_.id(), list_space(count).id(),
       select(dataset_, first, count).id(), H5P_DEFAULT, bytes_.data());
}

}  // namespace sonde::hdf5
