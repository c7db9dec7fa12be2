#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>

#include "sonde/core/arena.h"
#include "sonde/sim/query/grader.h"
#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// What we would know after seeing some readings. The same readings, in any order, give the same.
enum class Outlook : std::uint32_t { now };

struct Branch {
  Outlook outlook{};
  double chance = 0;
  double shown = 0;
};

/// Some of an evaluator's worlds, counted round from `first`.
struct Window {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Says what readings are worth to a query. Planners ask this and never look at worlds.
/// One thread uses it at a time.
///
///     const auto evaluator = make_evaluator(belief, query, readings, {.worlds = 1024}, key);
///     const double worth = evaluator->score(Outlook::now, probes_of_route);
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  /// The expected score once `planned` are read too. Information counts from Outlook::now.
  [[nodiscard]] virtual double score(Outlook outlook, std::span<const Probe> planned = {}) = 0;

  /// The same from Outlook::now, on only some worlds. It needs Sampling::always_draw.
  [[nodiscard]] virtual double score_on(Window window, std::span<const Probe> planned) = 0;

  /// What a probe might show. The branches live in `arena`.
  [[nodiscard]] virtual std::span<const Branch> branches(Outlook outlook, const Probe& probe,
                                                         Arena& arena) = 0;

  /// No score is higher than this.
  [[nodiscard]] virtual double ceiling() const = 0;
};

struct Sampling {
  static constexpr std::size_t all = std::numeric_limits<std::size_t>::max();

  /// How many worlds to draw. A belief that lists no more than this is summed exactly.
  std::size_t worlds = 1024;
  Estimator estimator = Estimator::held_out;  ///< For drawn worlds.
  bool always_draw = false;
};

/// `readings` are the mission's so far, which `belief` already has. `query` must outlive the
/// result.
[[nodiscard]] std::unique_ptr<Evaluator> make_evaluator(const Belief& belief, const Query& query,
                                                        std::span<const Reading> readings,
                                                        const Sampling& sampling, Key key);

}  // namespace sonde
