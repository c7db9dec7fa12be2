#pragma once

#include <string>

#include "sonde/analysis/summary.h"

namespace sonde {

/// What the cases rank by, if that is one thing: "mean score".
[[nodiscard]] std::string common_merit(const Summary& summary);

/// One sentence of plain text: who wins, by how much and at what CPU time, or else how large a
/// difference is ruled out. It mentions failed trials and unfinished runs.
[[nodiscard]] std::string conclusion(const Summary& summary);

}  // namespace sonde
