#pragma once

#include <benchmark/benchmark.h>

#include <optional>
#include <string>

#include "sonde/campaign/study.h"

namespace sonde::bench {

/// A study of one problem in bench/problems and one planner, given as the inside of a TOML table.
/// The problem's paths start at SONDE_DATA. If its files are missing, the benchmark is skipped.
[[nodiscard]] std::optional<Study> load_problem(benchmark::State& state, const std::string& problem,
                                                const std::string& planner);

}  // namespace sonde::bench
