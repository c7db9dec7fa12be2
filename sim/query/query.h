#pragma once

#include <memory>
#include <optional>

#include "sonde/sim/query/function.h"

namespace sonde {

/// What a mission should make of the answer (thesis section 2.7).
struct Objective {
  enum class Kind { value, probability, information };
  enum class Cost { moves, time, energy };

  Kind kind = Kind::value;
  /// Score the chance of this many largest, or likeliest, answers. For a continuous answer it is
  /// the length of the likeliest set.
  std::optional<double> top;
  double best_share = 1;        ///< Average over only the best such share of outcomes.
  std::optional<double> until;  ///< Stop once the score gets here,
  Cost minimise = Cost::moves;  ///< with as little of this as possible.
};

/// How the answers of drawn worlds can be summed up. A list of all worlds needs only `few`.
enum class Spread {
  few,         ///< They repeat often enough to be counted.
  continuous,  ///< A few numbers with a density, and perhaps some values that have a chance.
  wide,        ///< Too many parts for either: only what the answer reveals can be used.
};

struct Query {
  std::shared_ptr<const QueryFunction> of;  ///< Null: the whole world is the answer.
  Objective objective;
  Spread spread = Spread::few;
  /// The answer that results show, if it is not `of`: `within` scores a test of that answer.
  std::shared_ptr<const QueryFunction> shown;
  Spread shown_spread = Spread::few;  ///< Of answer().

  [[nodiscard]] const QueryFunction& answer() const { return shown ? *shown : *of; }
  /// Whether the score is the expected value of a SiteSum.
  [[nodiscard]] bool sums_sites() const {
    return of && of->site_sum() != nullptr && objective.kind == Objective::Kind::value &&
           !objective.top;
  }
  [[nodiscard]] bool reveals(const Probe& probe) const {
    return !of || of->reveals(probe.attribute, probe.site);
  }
};

}  // namespace sonde
