#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/core/hash_map.h"
#include "sonde/sim/query/forecaster.h"
#include "sonde/sim/query/leads.h"
#include "sonde/sim/query/outlook.h"

namespace sonde {

/// Says what readings are worth to a query. Planners ask this and never look at worlds.
/// One thread uses it at a time.
///
///     Evaluator evaluator(belief, query, readings, {.worlds = 1024}, key);
///     const double worth = evaluator.score(Outlook::now, probes_of_route);
///     for (const Branch& branch : evaluator.branches(Outlook::now, probe, arena)) { ... }
class Evaluator {
 public:
  /// `readings` are the mission's so far, which `belief` already has. Every score counts the
  /// `awaited` probes as planned too.
  Evaluator(const Belief& belief, const Query& query, std::span<const Reading> readings,
            const Sampling& sampling, Key key, std::span<const Probe> awaited = {});

  /// The objective once `planned` are read too: the mean score over the best share of their
  /// outcomes. Information counts from Outlook::now.
  [[nodiscard]] double score(const Outlook& outlook, std::span<const Probe> planned = {});

  /// The same from Outlook::now, on only some worlds. It needs Sampling::always_draw.
  [[nodiscard]] double score_on(Window window, std::span<const Probe> planned);

  /// The scores that `planned` might lead to.
  [[nodiscard]] std::span<Outcome> outcomes(const Outlook& outlook, std::span<const Probe> planned,
                                            Arena& arena);

  /// What a probe might show.
  [[nodiscard]] std::span<const Branch> branches(const Outlook& outlook, const Probe& probe,
                                                 Arena& arena);

  /// The chance that the outcome of `planned` is in their best share, once some of them have shown
  /// `seen` (thesis equation 3.9).
  [[nodiscard]] double share_left(std::span<const Probe> planned, std::span<const Reading> seen);

  /// The effective number of drawn worlds that an outlook rests on; infinity if it rests on none.
  [[nodiscard]] double support(const Outlook& outlook) const;

  /// Whether branching on this probe only splits or weights a bank, which takes nanoseconds.
  [[nodiscard]] bool splits(const Probe& probe) const {
    return held_ != nullptr && held_->bank().type(probe.attribute) == ValueType::binary;
  }

  /// Finds which of `candidates`, all of which split, could raise the score. See Leads.
  [[nodiscard]] std::span<const Lead> find_leads(std::span<const Probe> candidates,
                                                 std::size_t longest);

  /// Writes the worth in `outlook` of some of the leads last found.
  void weigh_leads(const Outlook& outlook, std::span<const std::uint32_t> chosen,
                   std::span<float> worths);

  /// Whether it is certain that no reading lowers the expected score.
  [[nodiscard]] bool readings_never_hurt() const;

  /// Whether outcomes(), and score(), are free of sampling error for these probes.
  [[nodiscard]] bool lists_outcomes(std::span<const Probe> planned) const {
    return awaited_.empty() && forecaster_->lists_outcomes(planned);
  }
  [[nodiscard]] bool sums_exactly(std::span<const Probe> planned) const {
    return awaited_.empty() && forecaster_->sums_exactly(planned);
  }

  /// No score is higher than this.
  [[nodiscard]] double ceiling() const { return ceiling_; }

 private:
  [[nodiscard]] std::span<const Probe> with_awaited(const Outlook& outlook,
                                                    std::span<const Probe> planned,
                                                    Arena& arena) const;
  [[nodiscard]] Given given(const Outlook& outlook);
  [[nodiscard]] std::span<const Branch> split(const Outlook& outlook, const Probe& probe,
                                              Arena& arena) const;

  Footing footing_;
  std::unique_ptr<Forecaster> forecaster_;
  HeldWorlds* held_;
  double ceiling_;
  std::vector<Probe> awaited_;
  std::unique_ptr<Leads> leads_;

  HashMap<double> scores_;
  HashMap<std::span<const Showing>> showings_;
  Arena lasting_;
  Arena scratch_;
  std::vector<Reading> seen_;
};

/// The query without its `best_share`, for a search that branches and so sees to that itself.
[[nodiscard]] inline Query over_all_outcomes(Query query) {
  query.objective.best_share = 1;
  return query;
}

/// The mean over the best `share` of the outcomes, which it sorts.
struct BestShare {
  BestShare(std::span<Outcome> outcomes, double share);

  double mean = 0;
  double lowest = 0;  ///< The score at which the share ends. It may take only part of that outcome.
};

}  // namespace sonde
