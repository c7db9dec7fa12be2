#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace sonde {

using Word = std::uint64_t;
inline constexpr std::size_t word_bits = 64;
inline constexpr Word all_ones = ~Word{0};

/// Packed flags, lowest bit first. Bits past the last flag are unspecified.
using Bits = std::span<const Word>;

[[nodiscard]] constexpr std::size_t words_for(std::size_t flags) {
  return (flags + word_bits - 1) / word_bits;
}

[[nodiscard]] inline bool bit(Bits bits, std::size_t index) {
  return ((bits[index / word_bits] >> (index % word_bits)) & 1) != 0;
}

inline void set_bit(std::span<Word> bits, std::size_t index) {
  bits[index / word_bits] |= Word{1} << (index % word_bits);
}

/// How many flags are set in both.
[[nodiscard]] inline std::size_t count_common(Bits a, Bits b) {
  std::size_t total = 0;
  for (std::size_t word = 0; word < a.size(); ++word) {
    total += static_cast<std::size_t>(std::popcount(a[word] & b[word]));
  }
  return total;
}

/// Writes `flag(0)` to `flag(count - 1)` into `out`.
template <class Flag>
void pack_bits(std::size_t count, std::span<Word> out, Flag&& flag) {
  for (std::size_t word = 0; word < words_for(count); ++word) {
    const std::size_t first = word * word_bits;
    const std::size_t flags = std::min(word_bits, count - first);
    Word packed = 0;
    for (std::size_t i = 0; i < flags; ++i) {
      packed |= static_cast<Word>(flag(first + i)) << i;
    }
    out[word] = packed;
  }
}

/// Calls `visit` with the index of each set bit, in order.
template <class Visit>
void for_each_bit(Bits bits, Visit&& visit) {
  for (std::size_t word = 0; word < bits.size(); ++word) {
    for (Word left = bits[word]; left != 0; left &= left - 1) {
      visit(word * word_bits + static_cast<std::size_t>(std::countr_zero(left)));
    }
  }
}

}  // namespace sonde
