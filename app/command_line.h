#pragma once

#include <span>
#include <string>

#include "sonde/app/command.h"

namespace sonde {

/// Does what `sonde` does with these words after its name, and returns the exit status:
/// 0, or with a message, 2 for bad input and 1 for any other failure.
[[nodiscard]] int run_command_line(std::span<const std::string> words, const Context& context);

}  // namespace sonde
