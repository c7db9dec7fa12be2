#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/query/function.h"
#include "sonde/sim/world/cell.h"

namespace sonde {

/// How much weight one answer has among some worlds.
struct Share {
  std::uint32_t code = 0;
  double weight = 0;
};

/// The answer in each world of a bank, as a small number. Codes of numbers rise with them.
class CodedAnswers {
 public:
  /// Keeps what it needs in `arena`.
  CodedAnswers(Answers answers, std::size_t worlds, Arena& arena);

  [[nodiscard]] std::span<const std::uint32_t> codes() const { return codes_; }

  /// Every code is below this.
  [[nodiscard]] std::size_t range() const { return range_; }

  /// Names the answer in any bank, and rises with the code.
  [[nodiscard]] std::uint64_t key(std::uint32_t code) const {
    return keys_.empty() ? code : keys_[code];
  }

  /// The answer itself, if it is one number or flag.
  [[nodiscard]] double number(std::uint32_t code) const;

  /// The weight in `cell` of each code.
  [[nodiscard]] std::vector<double> weights(const Cell& cell) const;

  /// The same for the codes that have any.
  [[nodiscard]] std::span<Share> shares(const Cell& cell, Arena& arena) const;

  /// The worlds whose code passes a test.
  template <class Test>
  [[nodiscard]] Bits flags(Arena& arena, Test test) const {
    const std::span<Word> flags = arena.take<Word>(words_for(codes_.size()));
    pack_bits(codes_.size(), flags,
              [&, codes = codes_](std::size_t world) { return test(codes[world]); });
    return flags;
  }

 private:
  void number_by_key(std::span<const std::uint64_t> keys, std::span<std::uint32_t> codes,
                     Arena& arena);

  std::span<const std::uint32_t> codes_;
  std::size_t range_ = 0;
  std::span<const std::uint64_t> keys_;  ///< By code; empty if each is its own key.
};

/// The codes that have any weight.
[[nodiscard]] std::vector<Share> shares_of(std::span<const double> weights);

/// The mean in `cell` of a column of flags or numbers.
[[nodiscard]] double mean_of(const Column& column, const Cell& cell);

/// The values that a probe would show without noise.
[[nodiscard]] Column column_of(const Bank& bank, const Probe& probe);

}  // namespace sonde
