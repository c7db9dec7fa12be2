#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/query/query.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// The answer, if the score is a sum over visited sites and all its terms were read exactly.
/// No belief is needed then.
[[nodiscard]] std::optional<double> read_sum(const Query& query, const Domain& domain,
                                             std::span<const Reading> readings, Arena& scratch);

/// The same for readings that grow, at the cost of the new ones alone. It adds up the terms itself,
/// so it may round differently.
class RunningReadSum {
 public:
  /// Both must outlive this.
  RunningReadSum(const Query& query, const Domain& domain) : query_(query), domain_(domain) {}

  /// `readings` start with those of the last call.
  [[nodiscard]] std::optional<double> after(std::span<const Reading> readings, Arena& scratch);

 private:
  struct Visit {
    std::vector<Reading> readings;  ///< The latest exact one of each attribute.
    std::optional<double> term;
  };

  void take(const Reading& reading, Arena& scratch);

  const Query& query_;
  const Domain& domain_;
  std::size_t taken_ = 0;
  std::unordered_map<Site, Visit> visits_;
  std::size_t unknown_ = 0;  ///< How many visits have no term.
  std::optional<double> constant_;
  double terms_ = 0;
};

}  // namespace sonde
