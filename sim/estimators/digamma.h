#pragma once

#include <cstddef>

namespace sonde {

/// The digamma function of a positive count: the mean logarithm of a sum of that many unit
/// exponential gaps.
[[nodiscard]] double digamma(std::size_t count);

}  // namespace sonde
