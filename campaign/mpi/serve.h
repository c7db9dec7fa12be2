#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <string>

#include "sonde/campaign/mpi/world.h"
#include "sonde/campaign/study.h"

// What the ranks after the first do. Each calls one of these, which returns once it is dismissed.

namespace sonde {

/// Plays the missions that rank 0 hands out, and catches their crashes. With `threads` 0, rank 0
/// chooses. `interrupt` stops the whole campaign.
void serve_first_rank(mpi::World& world, const Study& study, const std::filesystem::path& results,
                      std::size_t threads, const std::atomic<bool>& interrupt);

/// Has rank 0 refuse the run, with this cause.
void decline_to_serve(mpi::World& world, const std::string& cause);

}  // namespace sonde
