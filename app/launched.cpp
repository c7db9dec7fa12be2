#include "sonde/app/launched.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <tuple>

#include "sonde/app/command_line.h"
#include "sonde/campaign/mpi/launch.h"

namespace sonde {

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
    // A failure here would make the launcher end rank 0 before it has given the cause.
    if (allowed) {
      std::ostringstream unheard;
      std::ignore = run_command_line(words, {context.registry, unheard, unheard});
    }
    return 0;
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
