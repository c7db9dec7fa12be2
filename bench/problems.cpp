#include "problems.h"

#include <cstdlib>

#include "sonde/app/built_in.h"
#include "sonde/core/file.h"

namespace sonde::bench {

std::optional<Study> load_problem(benchmark::State& state, const std::string& problem,
                                  const std::string& planner) {
  const std::string file = SONDE_SOURCE "/bench/problems/" + problem + ".toml";
  const char* data = std::getenv("SONDE_DATA");
  try {
    return parse_study("planner = [{" + planner + "}]\n" + read_file(file, 1), file,
                       data != nullptr ? data : "", built_in_registry());
  } catch (const InputError& error) {
    state.SkipWithError(error.what());
    return std::nullopt;
  }
}

}  // namespace sonde::bench
