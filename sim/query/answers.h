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

/// The answer in each world of a bank, as a small number.
class CodedAnswers {
 public:
  /// Keeps what it needs in `arena`.
  CodedAnswers(const Column& column, const AnswerType& type, std::size_t worlds, Arena& arena);

  [[nodiscard]] std::span<const std::uint32_t> codes() const { return codes_; }

  /// Every code is below this.
  [[nodiscard]] std::size_t range() const { return range_; }

  /// The weight in `cell` of each code.
  [[nodiscard]] std::vector<double> weights(const Cell& cell) const;

 private:
  std::span<const std::uint32_t> codes_;
  std::size_t range_;
};

/// The codes that have any weight.
[[nodiscard]] std::vector<Share> shares_of(std::span<const double> weights);

[[nodiscard]] Answer decode(std::uint32_t code, const AnswerType& type);

}  // namespace sonde
