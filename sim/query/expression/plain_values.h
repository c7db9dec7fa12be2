#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "sonde/core/arena.h"
#include "sonde/sim/query/expression/program.h"

namespace sonde {

/// One turn of a loop.
struct SiteTurn {
  Site site{};
  bool visited = false;
};

struct SiteValue {
  Site site{};
  double value = 0;
};

/// A reduction of values that are in site order. It may reorder them.
[[nodiscard]] double reduce_plain(Operator op, std::span<SiteValue> values, double share,
                                  const Program& program);

/// The quantile of `number(item)`, interpolated between neighbours. It reorders the items.
template <class Item, class Number>
[[nodiscard]] double quantile_of(std::span<Item> items, double share, Number number) {
  if (items.empty()) {
    return 0;
  }
  const double rank = share * static_cast<double>(items.size() - 1);
  const auto below = items.begin() + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(items, below, {}, number);
  const double low = std::invoke(number, *below);
  const double beyond = rank - std::floor(rank);
  if (beyond == 0) {
    return low;
  }
  const double high =
      std::invoke(number, *std::ranges::min_element(below + 1, items.end(), {}, number));
  return low + beyond * (high - low);
}

/// The results of a program that are the same in every world, for one set of visited sites.
class PlainValues {
 public:
  /// Runs the program's plain steps. Keeps what it needs in `arena`.
  PlainValues(const Program& program, std::span<const Site> visited, Arena& arena);

  [[nodiscard]] double operator[](Slot slot) const { return values_[slot]; }

  /// The sites that can matter to a loop, in order. The cost follows their number and `visited`.
  [[nodiscard]] std::span<SiteTurn> turns(const SiteLoop& loop, Arena& arena) const;

  /// Runs the loop's plain steps for a site. False if the mask is plain and leaves the site out.
  bool enter(const SiteLoop& loop, SiteTurn turn) {
    for (const Slot slot : loop.steps.plain) {
      values_[slot] = result(program_[slot], turn);
    }
    return program_[loop.mask].per_world || values_[loop.mask] != 0;
  }

 private:
  [[nodiscard]] double result(const Instruction& instruction, SiteTurn turn) const;
  [[nodiscard]] double reduce(const Instruction& instruction, Arena& arena);

  const Program& program_;
  std::span<double> values_;
  std::span<Site> visited_;  ///< In order, so that sums do not depend on the route's.
};

}  // namespace sonde
