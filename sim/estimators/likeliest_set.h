#pragma once

#include <span>

#include "sonde/core/arena.h"

namespace sonde {

/// The chance of the likeliest set of a total `length`, from independent draws of a density, in
/// random order. Each draw is tested against a set that other draws chose, so the result errs low.
[[nodiscard]] double chance_of_likeliest_set(std::span<const float> draws, double length,
                                             Arena& arena);

}  // namespace sonde
