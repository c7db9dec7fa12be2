#pragma once

#include <string>
#include <vector>

#include "sonde/store/hdf5/handle.h"
#include "sonde/store/header.h"

namespace sonde::hdf5 {

void write_header(const Handle& file, const Header& header);

/// Makes a shard's header that of the whole campaign.
void erase_shard(const Handle& file);

/// Keeps them in order, and each once.
void add_levels(const Handle& file, const std::vector<std::string>& levels);

/// Throws Error for a file that is not Sonde's, or is of a newer format.
[[nodiscard]] Header read_header(const Handle& file);

/// Whether Sonde wrote the file, in whatever format.
[[nodiscard]] bool has_header(const Handle& file);

}  // namespace sonde::hdf5
