#include "sonde/app/launched.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <sstream>
#include <thread>

#include "sonde/app/command_line.h"
#include "sonde/campaign/mpi/launch.h"

namespace sonde {
namespace {

/// If rank 0 fails alike, it gives the cause and the launcher ends us during the pause. If it does
/// not, it may be waiting for this rank, and only our failure ends the job.
int run_as_later_rank(std::span<const std::string> words, const Context& context,
                      std::size_t rank) {
  std::ostringstream held_back;
  const int status = run_command_line(words, {context.registry, held_back, held_back});
  if (status != 0) {
    std::this_thread::sleep_for(std::chrono::seconds(3));
    context.err << fmt::format("On rank {}:\n{}", rank, held_back.str());
  }
  return status;
}

}  // namespace

int run_as_launched(std::span<const std::string> words, const Context& context) {
  const auto has = [&](std::string_view flag) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return word.substr(0, word.find('=')) == flag; });
  };
  const std::optional<mpi::Launch> launch = mpi::find_launch();
  if (!launch || has("--shard")) {
    return run_command_line(words, context);
  }
  const bool allowed =
      words.empty() || words[0] == "run" || words[0] == "help" || has("--help") || has("--version");
  if (launch->rank != 0) {
    return allowed ? run_as_later_rank(words, context, launch->rank) : 0;
  }
  if (!allowed) {
    context.err << fmt::format(
        "sonde: this is one of {} ranks, and only `sonde run` shares its work among ranks. Start "
        "{} without mpirun or srun, or set SONDE_MPI=off if each process has a job of its own\n",
        launch->size, in_quotes(words[0]));
    return 2;
  }
  return run_command_line(words, context);
}

}  // namespace sonde
