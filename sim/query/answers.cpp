#include "sonde/sim/query/answers.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "sonde/core/hash_map.h"

namespace sonde {
namespace {

constexpr std::uint32_t sign_bit = 1U << 31;

/// A float's bits, changed so that they sort as the floats do.
std::uint32_t sortable(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);  // Adding 0 turns -0 into 0.
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

void write_keys(const Column& column, std::span<std::uint32_t> keys) {
  if (const Bits* bits = std::get_if<Bits>(&column)) {
    for (std::size_t world = 0; world < keys.size(); ++world) {
      keys[world] = bit(*bits, world) ? 1 : 0;
    }
  } else if (const Reals* reals = std::get_if<Reals>(&column)) {
    std::ranges::transform(reals->first(keys.size()), keys.begin(), sortable);
  } else {
    std::ranges::copy(std::get<Labels>(column).first(keys.size()), keys.begin());
  }
}

}  // namespace

CodedAnswers::CodedAnswers(Answers answers, std::size_t worlds, Arena& arena) {
  const std::span<std::uint32_t> codes = arena.take<std::uint32_t>(worlds);
  codes_ = codes;
  if (answers.size() == 1 && !std::holds_alternative<Reals>(answers.front())) {
    write_keys(answers.front(), codes);
    range_ = std::ranges::max(codes) + 1;
    return;
  }
  const std::span<std::uint64_t> keys = arena.filled(worlds, std::uint64_t{0});
  for (const Column& part : answers) {
    write_keys(part, codes);
    for (std::size_t world = 0; world < worlds; ++world) {
      keys[world] = answers.size() == 1 ? codes[world] : scramble(keys[world] + codes[world]);
    }
  }
  number_by_key(keys, codes, arena);
}

void CodedAnswers::number_by_key(std::span<const std::uint64_t> keys,
                                 std::span<std::uint32_t> codes, Arena& arena) {
  const std::span<std::uint64_t> distinct = arena.take<std::uint64_t>(keys.size());
  HashMap<std::uint32_t> numbers;  // From 1, in order of appearance, and then of key.
  for (std::size_t world = 0; world < keys.size(); ++world) {
    std::uint32_t& number = numbers[scramble(keys[world])];
    if (number == 0) {
      distinct[range_] = keys[world];
      number = static_cast<std::uint32_t>(++range_);
    }
    codes[world] = number - 1;
  }
  keys_ = distinct.first(range_);
  std::ranges::sort(distinct.first(range_));

  const Arena::Scope scope(arena);
  const std::span<std::uint32_t> ranks = arena.take<std::uint32_t>(range_);
  for (std::uint32_t rank = 0; rank < range_; ++rank) {
    ranks[*numbers.find(scramble(keys_[rank])) - 1] = rank;
  }
  std::ranges::transform(codes, codes.begin(), [&](std::uint32_t code) { return ranks[code]; });
}

double CodedAnswers::number(std::uint32_t code) const {
  if (keys_.empty()) {
    return code;
  }
  const auto bits = static_cast<std::uint32_t>(keys_[code]);
  return std::bit_cast<float>((bits & sign_bit) != 0 ? bits ^ sign_bit : ~bits);
}

std::vector<double> CodedAnswers::weights(const Cell& cell) const {
  std::vector<double> weights(range_);
  cell.for_each([&](std::size_t world, double weight) { weights[codes_[world]] += weight; });
  return weights;
}

std::span<Share> CodedAnswers::shares(const Cell& cell, Arena& arena) const {
  const std::span<Share> shares = arena.filled(range_, Share{});
  cell.for_each([&](std::size_t world, double weight) { shares[codes_[world]].weight += weight; });
  std::size_t count = 0;
  for (std::uint32_t code = 0; code < range_; ++code) {
    shares[count] = {code, shares[code].weight};
    count += shares[count].weight > 0 ? 1 : 0;
  }
  return shares.first(count);
}

std::vector<Share> shares_of(std::span<const double> weights) {
  std::vector<Share> shares;
  for (std::uint32_t code = 0; code < weights.size(); ++code) {
    if (weights[code] > 0) {
      shares.push_back({code, weights[code]});
    }
  }
  return shares;
}

double mean_of(const Column& column, const Cell& cell) {
  if (const Bits* bits = std::get_if<Bits>(&column)) {
    const double yes = cell.mass(*bits);
    return yes == 0 ? 0 : yes / cell.mass();
  }
  const Reals reals = std::get<Reals>(column);
  if (cell.weights().empty() && cell.count() == reals.size()) {
    const auto widened = [](float value) { return double{value}; };
    return std::transform_reduce(reals.begin(), reals.end(), 0.0, std::plus{}, widened) /
           static_cast<double>(reals.size());
  }
  double sum = 0;
  double mass = 0;
  cell.for_each([&](std::size_t world, double weight) {
    sum += weight * reals[world];
    mass += weight;
  });
  return sum / mass;
}

Column column_of(const Bank& bank, const Probe& probe) {
  if (bank.type(probe.attribute) == ValueType::binary) {
    return bank.bits(probe.attribute, probe.site);
  }
  return bank.reals(probe.attribute, probe.site);
}

}  // namespace sonde
