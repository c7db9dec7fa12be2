#pragma once

#include <cstdint>

#include "sonde/store/hdf5/handle.h"

namespace sonde::hdf5 {

/// The dataset that numbers a table's rows. It is their dimension, and not a column.
inline constexpr const char* row_scale = "row";

/// The length of a dataset of one dimension.
[[nodiscard]] inline std::uint64_t length(const Handle& dataset) {
  const Handle space(H5Dget_space, dataset);
  if (call(H5Sget_simple_extent_ndims, space.id()) != 1) {
    throw Error("a column should have one dimension");
  }
  return call(H5Sget_simple_extent_npoints, space.id());
}

/// Selects `count` rows of such a dataset.
[[nodiscard]] inline Handle select(const Handle& dataset, hsize_t first, hsize_t count) {
  Handle space(H5Dget_space, dataset);
  call(H5Sselect_hyperslab, space.id(), H5S_SELECT_SET, &first, nullptr, &count, nullptr);
  return space;
}

}  // namespace sonde::hdf5
