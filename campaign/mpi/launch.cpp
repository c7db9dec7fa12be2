#include "sonde/campaign/mpi/launch.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "sonde/core/error.h"

namespace sonde::mpi {
namespace {

/// The variables with the rank and their number: from Open MPI, from MPICH or srun with PMI, and
/// from srun with PMIx.
constexpr std::array<std::pair<const char*, const char*>, 3> launchers{
    {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
     {"PMI_RANK", "PMI_SIZE"},
     {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}}};

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool read_variable(const char* name, std::size_t& number) {
  const std::string_view text = variable(name);
  return std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc{};
}

/// What is typed into the shell of `srun --pty` inherits the variables of a rank. The ranks of a
/// launcher that is typed there inherit SLURM_PTY_PORT too, but not the terminal.
bool is_slurm_shell() { return !variable("SLURM_PTY_PORT").empty() && isatty(STDIN_FILENO) != 0; }

}  // namespace

std::optional<Launch> find_launch() {
  if (variable("SONDE_MPI") == "off") {
    return std::nullopt;
  }
  for (const auto& [rank, size] : launchers) {
    if (Launch launch; read_variable(rank, launch.rank) && read_variable(size, launch.size)) {
      return launch.size > 1 && !is_slurm_shell() ? std::optional(launch) : std::nullopt;
    }
  }
  return std::nullopt;
}

World& join(const Launch& launch) {
  // Open MPI's own plugins look for its symbols among the global ones.
  void* const handle = dlopen("libsonde_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  void* const entry = handle == nullptr ? nullptr : dlsym(handle, "sonde_mpi_world");
  if (entry == nullptr) {
    throw InputError(fmt::format(
        "this is one of {} ranks, but Sonde has no MPI. Install it (libopenmpi-dev on Debian), "
        "build Sonde again and keep libsonde_mpi.so beside libsonde; or use --shard ({})",
        launch.size, dlerror()));
  }
  World& world = *reinterpret_cast<World* (*)()>(entry)();
  if (const std::size_t seen = world.size(); seen != launch.size) {
    world.leave();
    throw InputError(
        fmt::format("the launcher started {} ranks, but MPI sees {}. Use the launcher of the MPI "
                    "that Sonde was "
                    "built with, or set SONDE_MPI=off to run alone",
                    launch.size, seen));
  }
  return world;
}

}  // namespace sonde::mpi
