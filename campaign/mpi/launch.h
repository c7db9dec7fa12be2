#pragma once

#include <cstddef>
#include <optional>

#include "sonde/campaign/mpi/world.h"

namespace sonde::mpi {

struct Launch {
  std::size_t rank = 0;
  std::size_t size = 0;
};

/// This process's place, if the environment shows that a launcher started it as one of several
/// ranks, and SONDE_MPI is not "off". Merely being in a Slurm allocation does not count.
[[nodiscard]] std::optional<Launch> find_launch();

/// Loads MPI and waits for the other ranks. A process can do so once. Throws InputError if Sonde
/// was built without MPI, or with one that does not know this launcher.
[[nodiscard]] World& join(const Launch& launch);

}  // namespace sonde::mpi
