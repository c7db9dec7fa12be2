#pragma once

#include <cstdint>
#include <span>

#include "sonde/sim/query/expression/plain_values.h"
#include "sonde/sim/query/expression/program.h"
#include "sonde/sim/world/streamed_bank.h"

namespace sonde {

/// Calls `visit(index, flag)` for the first `count` flags, in a way that compilers vectorise.
template <class Visit>
void for_each_flag(const Word* flags, std::size_t count, Visit visit) {
  constexpr std::uint32_t run = 32;  // As wide as a float, so that shifts stay in its lanes.
  for (std::size_t first = 0; first < count; first += run) {
    const auto bits = static_cast<std::uint32_t>(flags[first / word_bits] >> first % word_bits);
    if (first + run <= count) {
      for (std::uint32_t i = 0; i < run; ++i) {
        visit(first + i, ((bits >> i) & 1) != 0);
      }
    } else {
      for (std::uint32_t i = 0; first + i < count; ++i) {
        visit(first + i, ((bits >> i) & 1) != 0);
      }
    }
  }
}

/// Runs a program on consecutive worlds of a bank, few enough for its columns to stay in cache.
/// Columns have size() numbers or words() words, and live in the arena or in the bank.
class WorldBlock {
 public:
  struct Inputs {
    const Program& program;
    const Bank& bank;
    const StreamedBank* stream;  ///< The bank again, if its columns are not to be kept.
    PlainValues& plain;
    std::span<const Column> calls;  ///< The answer of each call that is needed, in all the bank.
    Arena& arena;
  };

  /// Runs the steps that are not per site. `first` is a multiple of 64. With a stream, `size` is at
  /// most 64.
  WorldBlock(const Inputs& inputs, std::size_t first, std::size_t size);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t words() const { return words_for(size_); }
  [[nodiscard]] const Program& program() const { return in_.program; }
  [[nodiscard]] Arena& arena() const { return in_.arena; }
  [[nodiscard]] std::span<const SiteTurn> turns(const SiteLoop& loop) const {
    return in_.plain.turns(loop, in_.arena);
  }

  /// Runs the loop's steps for a site, unless the mask is plain and leaves the site out.
  bool enter(const SiteLoop& loop, SiteTurn turn);

  [[nodiscard]] const Word* flags(Slot slot) const;
  [[nodiscard]] const float* numbers(Slot slot) const;

  /// The value of a loop at the site entered. Where the mask is false it is false, or `otherwise`.
  [[nodiscard]] const Word* kept_flags(const SiteLoop& loop) const;
  [[nodiscard]] const float* kept_numbers(const SiteLoop& loop, float otherwise) const;

 private:
  /// The one that suits the instruction's sort is set.
  struct Result {
    const Word* flags = nullptr;
    const float* numbers = nullptr;
  };

  template <class Use>
  auto with_numbers(Slot slot, Use use) const;
  template <class Use>
  auto with_numbers(Slot a, Slot b, Use use) const;

  [[nodiscard]] Result run(const Instruction& instruction, Site site) const;
  [[nodiscard]] Result reduce(const Instruction& instruction);
  [[nodiscard]] Result read(const Instruction& instruction, Site site) const;
  [[nodiscard]] const Word* bits_at(Attribute attribute, Site site) const;
  [[nodiscard]] const float* reals_at(Attribute attribute, Site site) const;
  [[nodiscard]] Result called(const Instruction& instruction) const;
  [[nodiscard]] Result chosen(const Instruction& instruction) const;
  [[nodiscard]] const float* calculated(const Instruction& instruction) const;
  [[nodiscard]] const Word* compared(const Instruction& instruction) const;
  [[nodiscard]] const Word* combined(Operator op, Slot a, Slot b) const;

  Inputs in_;
  std::size_t first_;
  std::size_t size_;
  std::span<Result> results_;  ///< By slot, for the instructions that are per world.
};

}  // namespace sonde
