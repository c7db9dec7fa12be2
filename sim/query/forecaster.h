#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"
#include "sonde/sim/world/portion.h"

namespace sonde {

enum class Estimator {
  /// No drawn world vouches for its own answer.
  held_out,
  /// Takes frequencies for probabilities, so a world alone in its group looks like certainty.
  plug_in,
  /// The thesis's: sensor errors are drawn too, and worlds that read alike form a posterior.
  neighbours,
};

struct Sampling {
  static constexpr std::size_t all = std::numeric_limits<std::size_t>::max();

  /// How many worlds to draw. A belief that lists no more than this is summed exactly.
  std::size_t worlds = 1024;
  Estimator estimator = Estimator::held_out;  ///< For drawn worlds.
  bool always_draw = false;
  std::size_t outcomes = 64;    ///< How many to draw when readings have too many to list.
  bool quick_branches = false;  ///< Whether exact sums over branches may be in single precision.
};

/// What a forecast starts from.
struct Footing {
  std::shared_ptr<const Belief> belief;
  Query query;
  std::vector<Site> visited;  ///< By the readings that `belief` has.
  Sampling sampling;
  Key key;

  /// `visited`, and the sites of these readings too.
  [[nodiscard]] std::span<const Site> visited_after(std::span<const Reading> seen,
                                                    std::span<const Probe> planned,
                                                    Arena& arena) const;
};

struct Outcome {
  double chance = 0;
  double score = 0;  ///< The thesis's g. Information counts from the footing.
};

struct Showing {
  double chance = 0;
  double shown = 0;
};

/// Some of the drawn worlds, counted round from `first`.
struct Window {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Some further readings, and the worlds that they leave.
struct Given {
  std::span<const Reading> seen;
  Portion worlds;  ///< Empty if they were not worked out.
};

/// The worlds behind a forecaster, which an evaluator can split by itself.
class HeldWorlds {
 public:
  virtual ~HeldWorlds() = default;

  [[nodiscard]] virtual const Bank& bank() const = 0;
  [[nodiscard]] virtual const Portion& everyone() const = 0;
  [[nodiscard]] virtual bool sampled() const = 0;  ///< If not, they are all that the belief lists.
  [[nodiscard]] virtual Answers answers(std::span<const Site> visited, Arena& arena) = 0;

  /// As a Forecaster's.
  [[nodiscard]] virtual std::span<Outcome> outcomes_given(const Given& given,
                                                          std::span<const Probe> planned,
                                                          Arena& arena) = 0;
  [[nodiscard]] virtual double mean_given(const Given& given, std::span<const Probe> planned,
                                          Arena& arena) = 0;
};

[[nodiscard]] double mean_outcome(std::span<const Outcome> outcomes);

/// One way to work out what further readings would lead to; an Evaluator picks the best that
/// applies. `seen` are further readings whose values are given, and `planned` ones whose values are
/// not. No exact probe is among them twice. Results live in `arena`, and are the same whenever
/// they are asked for. Of the objective, only `kind` and `top` matter here.
class Forecaster {
 public:
  virtual ~Forecaster() = default;

  /// The scores that `planned` might lead to, given `seen`: listed, or sampled with equal chances.
  /// Empty if no world at hand agrees with `seen`.
  [[nodiscard]] virtual std::span<Outcome> outcomes(std::span<const Reading> seen,
                                                    std::span<const Probe> planned,
                                                    Arena& arena) = 0;

  /// Their mean, which can often be had more quickly or with less noise.
  [[nodiscard]] virtual double mean(std::span<const Reading> seen, std::span<const Probe> planned,
                                    Arena& arena);

  /// outcomes() on only some worlds, if that means anything here. It needs Sampling::always_draw.
  [[nodiscard]] virtual std::span<Outcome> outcomes_on(Window /*window*/,
                                                       std::span<const Probe> planned,
                                                       Arena& arena) {
    return outcomes({}, planned, arena);
  }

  /// What a probe might show, given `seen`: listed, or a few values that stand for the rest.
  [[nodiscard]] virtual std::span<const Showing> showings(std::span<const Reading> seen,
                                                          const Probe& probe, Arena& arena) = 0;

  /// Whether outcomes() are all that there are, with their exact chances and scores.
  [[nodiscard]] virtual bool lists_outcomes(std::span<const Probe> /*planned*/) const {
    return false;
  }

  /// Whether mean() rests on no sample.
  [[nodiscard]] virtual bool sums_exactly(std::span<const Probe> planned) const {
    return lists_outcomes(planned);
  }

  /// Null unless every forecast rests on one bank.
  [[nodiscard]] virtual HeldWorlds* held() { return nullptr; }
};

[[nodiscard]] std::unique_ptr<Forecaster> make_forecaster(Footing footing);

}  // namespace sonde
