#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/core/hash_map.h"
#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// What we would know after seeing some readings. The same readings, in any order, give the same.
enum class Outlook : std::uint32_t { now };

struct Branch {
  Outlook outlook{};
  double chance = 0;
  double shown = 0;
};

/// Says what readings are worth to a query. Planners ask this and never look at worlds.
/// One thread uses it at a time.
///
///     Evaluator evaluator(belief, query, readings, {.worlds = 1024}, key);
///     const double worth = evaluator.score(Outlook::now, probes_of_route);
class Evaluator {
 public:
  /// `readings` are the mission's so far, which `belief` already has.
  Evaluator(const Belief& belief, const Query& query, std::span<const Reading> readings,
            const Sampling& sampling, Key key);

  /// The objective once `planned` are read too: the mean score over the best share of their
  /// outcomes. Information counts from Outlook::now.
  [[nodiscard]] double score(Outlook outlook, std::span<const Probe> planned = {});

  /// The same from Outlook::now, on only some worlds. It needs Sampling::always_draw.
  [[nodiscard]] double score_on(Window window, std::span<const Probe> planned);

  /// What a probe might show. The branches last as long as the evaluator.
  [[nodiscard]] std::span<const Branch> branches(Outlook outlook, const Probe& probe);

  /// The chance that the outcome of `planned` is in their best share, once some of them have shown
  /// `seen` (thesis equation 3.9).
  [[nodiscard]] double share_left(std::span<const Probe> planned, std::span<const Reading> seen);

  /// No score is higher than this.
  [[nodiscard]] double ceiling() const { return ceiling_; }

 private:
  /// An outlook is an earlier one and one more reading.
  struct Step {
    Outlook before{};
    Reading reading;
    std::uint64_t hash = 0;
  };

  [[nodiscard]] const Step& step(Outlook outlook) const {
    return steps_[static_cast<std::size_t>(outlook)];
  }
  [[nodiscard]] std::span<const Reading> seen(Outlook outlook);

  std::unique_ptr<Forecaster> forecaster_;
  double best_share_;
  double ceiling_;

  std::vector<Step> steps_{1};
  HashMap<Outlook> outlooks_;
  HashMap<std::span<const Branch>> branches_;
  HashMap<double> scores_;
  Arena lasting_;
  Arena scratch_;
  std::vector<Reading> seen_;
};

}  // namespace sonde
