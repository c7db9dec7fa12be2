#pragma once

#include <span>
#include <string_view>

#include "sonde/sim/registry.h"

namespace sonde {

// These throw std::runtime_error with the first fault that they find.

void demand(bool holds, std::string_view otherwise);

/// Its worlds are as many as asked for, finite, repeatable, and agree with the exact readings.
/// None of those may be of a sum.
void check_belief(const Belief& prior, std::span<const Reading> readings);

/// Its answers have the declared type and a value for each world, are repeatable, and heed only
/// what it says they do. Throws InputError if it takes no site, place or attribute of the problem.
void check_function(const FunctionKind& kind, const Problem& problem);

}  // namespace sonde
