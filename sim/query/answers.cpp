#include "sonde/sim/query/answers.h"

#include <algorithm>

namespace sonde {

CodedAnswers::CodedAnswers(const Column& column, const AnswerType& type, std::size_t worlds,
                           Arena& arena) {
  const std::span<std::uint32_t> codes = arena.take<std::uint32_t>(worlds);
  if (const Bits* bits = std::get_if<Bits>(&column)) {
    for (std::size_t world = 0; world < worlds; ++world) {
      codes[world] = bit(*bits, world) ? 1 : 0;
    }
    range_ = 2;
  } else {
    std::ranges::copy(std::get<Labels>(column), codes.begin());
    range_ = type.labels.size();
  }
  codes_ = codes;
}

std::vector<double> CodedAnswers::weights(const Cell& cell) const {
  std::vector<double> weights(range_);
  cell.for_each([&](std::size_t world, double weight) { weights[codes_[world]] += weight; });
  return weights;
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

Answer decode(std::uint32_t code, const AnswerType& type) {
  if (type.kind == AnswerType::Kind::label) {
    return type.labels[code];
  }
  return static_cast<double>(code);
}

}  // namespace sonde
