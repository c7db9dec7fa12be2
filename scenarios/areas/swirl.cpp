#include "sonde/scenarios/areas/swirl.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace sonde {
namespace {

class Swirl final : public QueryFunction {
 public:
  Swirl(const Domain& window, const FunctionCall& call) {
    for (std::size_t at = 0; at < flow_.size(); ++at) {
      flow_[at] = Attribute{window.attributes.index(call.arguments[at], call.where)};
      if (window.type(flow_[at]) != ValueType::real) {
        throw InputError(call.where, fmt::format("{} is binary, and a flow needs numbers",
                                                 in_quotes(call.arguments[at])));
      }
    }
    const auto column = [&](const char* name) {
      return std::get<0>(std::ranges::find(window.columns, name, &KnownColumn::name)->values);
    };
    const std::vector<double> dx = column("dx");
    const std::vector<double> dy = column("dy");
    double squares = 0;
    for (std::size_t site = 0; site < dx.size(); ++site) {
      squares += dx[site] * dx[site] + dy[site] * dy[site];
    }
    const double scale = squares > 0 ? 1 / std::sqrt(squares) : 0;
    for (std::size_t site = 0; site < dx.size(); ++site) {
      turn_.push_back(
          {static_cast<float>(-dy[site] * scale), static_cast<float>(dx[site] * scale)});
    }
  }

  [[nodiscard]] const AnswerType& type() const override { return type_; }
  [[nodiscard]] bool uses_visited() const override { return false; }

  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> /*visited*/,
                                 Arena& arena) const override {
    const std::span<float> along = arena.filled(bank.size(), 0.0F);
    const std::span<float> squares = arena.filled(bank.size(), 0.0F);
    for (std::uint32_t site = 0; site < turn_.size(); ++site) {
      const Reals u = bank.reals(flow_[0], Site{site});
      const Reals v = bank.reals(flow_[1], Site{site});
      const auto [east, north] = turn_[site];
      for (std::size_t world = 0; world < along.size(); ++world) {
        const float its_u = u[world];
        const float its_v = v[world];
        along[world] += east * its_u + north * its_v;
        squares[world] += its_u * its_u + its_v * its_v;
      }
    }
    for (std::size_t world = 0; world < along.size(); ++world) {
      const float cosine = along[world] / std::sqrt(squares[world]);
      along[world] = std::isfinite(cosine) ? cosine : 0;
    }
    return only(Reals(along), arena);
  }

 private:
  AnswerType type_{.kind = AnswerType::Kind::number};
  std::array<Attribute, 2> flow_{};
  std::vector<std::array<float, 2>> turn_;  ///< By site. Its length is 1.
};

}  // namespace

PatternFunction swirl_function() {
  return {.signature = {.name = "swirl",
                        .parameters = {"east", "north"},
                        .help = "the cosine between a flow and a rotation about the region's "
                                "centre; 1 is anticlockwise"},
          .bind = [](const Domain& window, const FunctionCall& call) {
            return std::make_shared<Swirl>(window, call);
          }};
}

}  // namespace sonde
