#include "sonde/app/fit/fit_flags.h"

#include <algorithm>
#include <array>
#include <limits>

namespace sonde {
namespace {

SearchMethod search_method(const Arguments& arguments) {
  // In the order of the enumeration.
  const std::array<std::string, 4> names{"auto", "a-star", "bounding-conflicts", "tabu"};
  const std::string name = arguments.value("search").value_or(names.front());
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError({"--search"}, unknown_name("method", name, names));
  }
  return static_cast<SearchMethod>(found - names.begin());
}

}  // namespace

FitOptions fit_options(const Arguments& arguments, const std::atomic<bool>& interrupt) {
  constexpr std::uint64_t largest_seed = std::numeric_limits<std::int64_t>::max();
  return {.search = search_method(arguments),
          .structures = arguments.whole_number("structures", 1, 1000).value_or(1),
          .inducing_points = arguments.whole_number("inducing", 2, 2000).value_or(0),
          .seed = arguments.whole_number("seed", 0, largest_seed).value_or(1),
          .interrupt = &interrupt};
}

}  // namespace sonde
