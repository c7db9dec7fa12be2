#pragma once

#include <atomic>

#include "sonde/app/command.h"
#include "sonde/models/acygp/fit.h"

namespace sonde {

/// What the flags of `sonde fit` are read into. Throws InputError.
[[nodiscard]] FitOptions fit_options(const Arguments& arguments,
                                     const std::atomic<bool>& interrupt);

}  // namespace sonde
