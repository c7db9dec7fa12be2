#pragma once

#include "sonde/app/command.h"

namespace sonde {

[[nodiscard]] Flag threads_flag();

/// How many cores `--threads` leaves to a command's shared loops. Throws InputError.
[[nodiscard]] int cores_to_use(const Arguments& arguments);

}  // namespace sonde
