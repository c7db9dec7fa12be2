#include "sonde/store/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "sonde/core/error.h"
#include "sonde/store/hdf5/attributes.h"
#include "sonde/store/hdf5/dataset.h"
#include "sonde/store/hdf5/header_attributes.h"
#include "sonde/store/schema.h"

namespace sonde {
namespace {

using hdf5::call;
using hdf5::Handle;

/// In the order of their making.
std::vector<std::string> column_names(const Handle& group) {
  std::vector<std::string> names;
  const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* out) {
    static_cast<std::vector<std::string>*>(out)->emplace_back(name);
    return herr_t{0};
  };
  call(H5Literate, group.id(), H5_INDEX_CRT_ORDER, H5_ITER_INC, nullptr, add, &names);
  std::erase(names, hdf5::row_scale);
  return names;
}

/// A row is `width` values of T.
template <class T>
std::vector<T> read_rows(const Handle& dataset, hid_t type, Block block, std::size_t width = 1) {
  std::vector<T> values(block.size * width);
  call(H5Dread, dataset.id(), type, hdf5::list_space(block.size).id(),
       hdf5::select(dataset, block.first, block.size).id(), H5P_DEFAULT, values.data());
  return values;
}

Texts read_texts(const Handle& dataset, const Handle& type, Block block) {
  if (call(H5Tis_variable_str, type.id()) > 0) {
    return hdf5::take_texts(read_rows<char*>(dataset, type.id(), block));
  }
  const std::size_t width = H5Tget_size(type.id());
  const std::vector<char> bytes = read_rows<char>(dataset, type.id(), block, width);
  Texts texts;
  texts.reserve(block.size);
  for (std::size_t at = 0; at < bytes.size(); at += width) {
    texts.emplace_back(&bytes[at], strnlen(&bytes[at], width));
  }
  return texts;
}

ColumnValues read_values(const Handle& dataset, Block block) {
  const Handle type(H5Dget_type, dataset);
  switch (call(H5Tget_class, type.id())) {
    case H5T_INTEGER:
      return read_rows<std::int64_t>(dataset, H5T_NATIVE_INT64, block);
    case H5T_STRING:
      return read_texts(dataset, type, block);
    default:
      return read_rows<double>(dataset, H5T_NATIVE_DOUBLE, block);
  }
}

}  // namespace

struct TableReader::State {
  std::string file;
  std::string name;
  std::uint64_t rows = 0;
  std::vector<std::string> columns;
  std::vector<Handle> datasets;  ///< One for each column. They keep the file open.
};

std::uint64_t TableReader::rows() const { return state_->rows; }

const std::vector<std::string>& TableReader::columns() const { return state_->columns; }

std::vector<Block> TableReader::blocks() const {
  std::vector<Block> blocks;
  for (std::uint64_t first = 0; first < rows(); first += block_rows) {
    blocks.push_back({first, std::min<std::uint64_t>(block_rows, rows() - first)});
  }
  return blocks;
}

ColumnValues TableReader::values(std::string_view column, Block block) const {
  const auto found = std::ranges::find(columns(), column);
  if (found == columns().end()) {
    fail(fmt::format("it has no column '{}'", column));
  }
  try {
    return read_values(state_->datasets[found - columns().begin()], block);
  } catch (const hdf5::Error& error) {
    fail(fmt::format("cannot read the column '{}': {}", column, error.what()));
  }
}

void TableReader::fail(std::string_view cause) const {
  throw InputError({state_->file},
                   fmt::format("the table '{}' is damaged: {}", state_->name, cause));
}

struct ResultsReader::State {
  std::string path;
  Handle file;
  Header header;
};

ResultsReader::ResultsReader(const std::filesystem::path& file) {
  std::error_code failure;
  if (!std::filesystem::is_regular_file(file, failure)) {
    throw InputError({file}, failure ? failure.message() : "this is not a file");
  }
  try {
    if (call(H5Fis_hdf5, file.c_str()) == 0) {
      throw hdf5::Error("it is not an HDF5 file, as `sonde run` writes");
    }
    Handle handle = hdf5::open_file(file, hdf5::Access::read);
    Header header = hdf5::read_header(handle);
    state_ = std::make_shared<State>(State{file, std::move(handle), std::move(header)});
  } catch (const hdf5::Error& error) {
    throw InputError({file}, fmt::format("cannot read this as Sonde's results: {}", error.what()));
  }
}

const Header& ResultsReader::header() const { return state_->header; }

bool ResultsReader::has_table(const std::string& name) const {
  return H5Lexists(state_->file.id(), name.c_str(), H5P_DEFAULT) > 0;
}

TableReader ResultsReader::table(const std::string& name) const {
  const auto state = std::make_shared<TableReader::State>();
  state->file = state_->path;
  state->name = name;
  TableReader table;
  table.state_ = state;
  try {
    const Handle group(H5Gopen2, state_->file, name.c_str(), H5P_DEFAULT);
    state->rows = hdf5::length(Handle(H5Dopen2, group, hdf5::row_scale, H5P_DEFAULT));
    state->columns = column_names(group);
    for (const std::string& column : state->columns) {
      state->datasets.emplace_back(H5Dopen2, group, column.c_str(), H5P_DEFAULT);
      if (hdf5::length(state->datasets.back()) != state->rows) {
        table.fail("its columns differ in length");
      }
    }
  } catch (const hdf5::Error& error) {
    table.fail(error.what());
  }
  return table;
}

std::vector<std::string> gauge_columns(const TableReader& trials) {
  std::vector<std::string> columns = trials.columns();
  for (const Field<TrialRow>& field : fields<TrialRow>({})) {
    std::erase(columns, field.column.name);
  }
  return columns;
}

}  // namespace sonde
