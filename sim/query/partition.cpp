#include "sonde/sim/query/partition.h"

#include <algorithm>
#include <utility>

namespace sonde {
namespace {

constexpr std::uint32_t none = Partition::Worlds::none;

}  // namespace

Partition::Partition(const Cell& cell, Arena& arena)
    : cell_(cell),
      arena_(arena),
      groups_(arena.filled(cell.members().size() * word_bits, std::uint32_t{0})) {}

void Partition::split(const Column& column) {
  const auto by = [&](Bits flags) {
    if (range_ > 2 * groups_.size()) {
      renumber();
    }
    append(flags);
  };
  if (const Bits* flags = std::get_if<Bits>(&column)) {
    return by(*flags);
  }
  const Arena::Scope scope(arena_);
  const std::size_t worlds = std::get<Reals>(column).size();
  const CodedAnswers values({&column, 1}, worlds, arena_);
  const std::span<Word> digits = arena_.take<Word>(words_for(worlds));
  for (std::size_t digit = 1; digit < values.range(); digit *= 2) {
    pack_bits(worlds, digits,
              [&](std::size_t world) { return (values.codes()[world] & digit) != 0; });
    by(digits);
  }
}

void Partition::append(Bits column) {
  constexpr std::uint32_t half = word_bits / 2;  // Lanes as wide as a group's number vectorise.
  for (std::size_t first = 0; first < groups_.size(); first += half) {
    const auto flags = static_cast<std::uint32_t>(column[first / word_bits] >> (first % word_bits));
    std::uint32_t* group = &groups_[first];
#pragma GCC unroll 1
    for (std::uint32_t i = 0; i < half; ++i) {
      group[i] = 2 * group[i] + ((flags >> i) & 1);
    }
  }
  range_ *= 2;
}

void Partition::renumber() {
  const Arena::Scope scope(arena_);
  const std::span<std::uint32_t> numbers = arena_.filled(range_, none);
  std::uint32_t count = 0;
  for_each_bit(cell_.members(), [&](std::size_t world) {
    std::uint32_t& number = numbers[groups_[world]];
    const bool first = number == none;
    groups_[world] = number = first ? count : number;
    count += first ? 1 : 0;
  });
  range_ = count;
}

std::span<const double> Partition::masses() const {
  const std::span<double> masses = arena_.filled(range_, 0.0);
  cell_.for_each([&](std::size_t world, double weight) { masses[groups_[world]] += weight; });
  std::size_t count = 0;
  for (const double mass : masses) {
    masses[count] = mass;
    count += mass > 0 ? 1 : 0;
  }
  return masses.first(count);
}

Partition::Tallies Partition::tally(const CodedAnswers& answers) const {
  const std::span<Group> groups = arena_.take<Group>(std::min(range_, groups_.size()));
  const std::span<Share> shares = arena_.take<Share>(groups_.size() + 1);
  const std::span<std::uint32_t> next = arena_.take<std::uint32_t>(groups_.size());
  const Arena::Scope scope(arena_);

  const std::span<std::uint32_t> first = arena_.filled(range_, none);
  for_each_bit(cell_.members(), [&](std::size_t world) {
    next[world] = std::exchange(first[groups_[world]], static_cast<std::uint32_t>(world));
  });

  const std::span<const std::uint32_t> codes = answers.codes();
  const std::span<const double> weights = cell_.weights();
  const std::span<double> sums = arena_.filled(answers.range(), 0.0);
  std::size_t group_count = 0;
  std::uint32_t share_count = 0;
  for (const std::uint32_t head : first) {
    if (head == none) {
      continue;
    }
    const std::uint32_t start = share_count;
    for (std::uint32_t world = head; world != none; world = next[world]) {
      double& sum = sums[codes[world]];
      shares[share_count].code = codes[world];
      share_count += sum == 0 ? 1 : 0;
      sum += weights.empty() ? 1 : weights[world];
    }
    for (Share& share : shares.subspan(start, share_count - start)) {
      share.weight = std::exchange(sums[share.code], 0);
    }
    groups[group_count++] = {head, share_count};
  }
  return {groups.first(group_count), shares.first(share_count), next};
}

}  // namespace sonde
