#pragma once

#include <filesystem>
#include <span>

#include "sonde/store/header.h"

namespace sonde {

/// Joins all the shards of a campaign, given in any order, into the file that one run would have
/// written, and returns its header. The file appears whole or not at all.
///
/// Throws InputError if the shards differ, overlap, or are unfinished or missing, or if `out` is
/// one of them, or exists and may not be replaced. A failure to write throws std::runtime_error.
Header merge_shards(std::span<const std::filesystem::path> shards, const std::filesystem::path& out,
                    bool overwrite = false);

}  // namespace sonde
