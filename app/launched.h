#pragma once

#include <span>
#include <string>

#include "sonde/app/command.h"

namespace sonde {

/// run_command_line() for a program's `main`, which mpirun or srun may have started as one of
/// several ranks. Then only rank 0 prints or fails, and any command but `run` is refused.
[[nodiscard]] int run_as_launched(std::span<const std::string> words, const Context& context);

}  // namespace sonde
