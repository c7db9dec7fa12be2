#pragma once

#include <algorithm>
#include <array>

#include "sonde/sim/world/lazy_bank.h"

namespace sonde {

/// A bank that can make part of a column without keeping it. A pass over a large map takes a block
/// of worlds at a time in this way, so its memory does not grow with sites times worlds.
class StreamedBank : public LazyBank {
 public:
  /// The values at a site in `word_bits` worlds. The last block may have more than the bank does.
  using BlockReals = std::span<float, word_bits>;

  /// They are quickest if the sites of one block are asked for in order.
  [[nodiscard]] virtual Word block_bits(Attribute attribute, Site site,
                                        std::size_t block) const = 0;
  virtual void block_reals(Attribute attribute, Site site, std::size_t block,
                           BlockReals out) const = 0;

 protected:
  using LazyBank::LazyBank;

 private:
  void make_bits(Attribute attribute, Site site, std::span<Word> out) const final {
    std::ranges::fill(out, 0);
    for (std::size_t block = 0; block * word_bits < size(); ++block) {
      out[block] = block_bits(attribute, site, block);
    }
  }

  void make_reals(Attribute attribute, Site site, std::span<float> out) const final {
    std::array<float, word_bits> values{};
    for (std::size_t first = 0; first < size(); first += word_bits) {
      block_reals(attribute, site, first / word_bits, values);
      std::copy_n(values.begin(), std::min(word_bits, size() - first), &out[first]);
    }
  }
};

}  // namespace sonde
