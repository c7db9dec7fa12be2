#pragma once

#include <cstddef>
#include <string_view>

namespace sonde {

/// The fewest insertions, deletions, changes and swaps of neighbours, ignoring letter case.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b);

}  // namespace sonde
