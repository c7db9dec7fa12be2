#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "sonde/core/bits.h"

namespace sonde {

/// 512 flags that are handled as one value, on the widest vector registers there are.
struct alignas(64) Lanes {
  static constexpr std::size_t words = 8;
  static constexpr std::size_t size = words * word_bits;

  /// The `block`th 512 flags of `bits`, padded with zeros.
  [[nodiscard]] static Lanes load(Bits bits, std::size_t block) {
    const Bits rest = bits.subspan(block * words);
    Lanes lanes{};
    if (rest.size() >= words) {
      std::copy_n(rest.begin(), words, lanes.word.begin());
    } else {
      std::ranges::copy(rest, lanes.word.begin());
    }
    return lanes;
  }

  /// The inverse of load().
  void store(std::span<Word> bits, std::size_t block) const {
    const std::span<Word> rest = bits.subspan(block * words);
    std::copy_n(word.begin(), std::min(words, rest.size()), rest.begin());
  }

  Lanes& operator&=(const Lanes& other) {
    return update(other, [](Word a, Word b) { return a & b; });
  }
  Lanes& operator|=(const Lanes& other) {
    return update(other, [](Word a, Word b) { return a | b; });
  }
  Lanes& operator^=(const Lanes& other) {
    return update(other, [](Word a, Word b) { return a ^ b; });
  }

  friend Lanes operator&(Lanes a, const Lanes& b) { return a &= b; }
  friend Lanes operator|(Lanes a, const Lanes& b) { return a |= b; }
  friend Lanes operator^(Lanes a, const Lanes& b) { return a ^= b; }
  friend Lanes operator~(Lanes a) {
    return a.update(a, [](Word own, Word /*same*/) { return ~own; });
  }

  /// Whether any flag is set.
  explicit operator bool() const {
    Word any = 0;
    for (const Word each : word) {
      any |= each;
    }
    return any != 0;
  }

  std::array<Word, words> word;

 private:
  template <class Operation>
  Lanes& update(const Lanes other, Operation operation) {
    for (std::size_t i = 0; i < words; ++i) {
      word[i] = operation(word[i], other.word[i]);
    }
    return *this;
  }
};

[[nodiscard]] constexpr std::size_t blocks_for(std::size_t flags) {
  return (flags + Lanes::size - 1) / Lanes::size;
}

}  // namespace sonde
