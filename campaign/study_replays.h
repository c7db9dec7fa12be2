#pragma once

#include <span>

#include "sonde/campaign/study.h"

namespace sonde {

/// Settles what each case keeps of its first trials, from the study's `replays`. Throws InputError.
void plan_replays(const Options& top, std::span<Case> cases);

}  // namespace sonde
