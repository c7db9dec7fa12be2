#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sonde/planners/adaptive/tours.h"
#include "sonde/planners/route_draft.h"
#include "sonde/sim/mission/budget.h"
#include "sonde/sim/query/evaluator.h"

namespace sonde {

/// Says which moves look promising, before any is tried.
class Guide {
 public:
  /// A lead that is still open, and its worth.
  struct Prospect {
    std::uint32_t lead = 0;
    float worth = 0;
  };

  /// `draft` is where the search starts. It is kept, and tells what has been read since.
  Guide(const Situation& situation, const MoveGraph& graph, Evaluator& evaluator,
        const RouteDraft& draft);

  /// The leads with any worth in `outlook`, once `unseen` are read too; between them they have the
  /// draft's readings. `moves` are those from its end. Where worths are dear to find, they are
  /// brought up to date only with a `budget` to charge, and only if they could lead.
  [[nodiscard]] std::span<const Prospect> prospects(const Outlook& outlook,
                                                    std::span<const Probe> unseen,
                                                    std::span<const Move> moves, Budget* budget,
                                                    Arena& arena);

  /// Writes how promising each move from the draft's end is: 0 if it leads to no prospect in time.
  void rate(std::span<const Prospect> prospects, std::span<const Move> moves, std::span<float> out,
            Arena& arena);

 private:
  [[nodiscard]] std::span<const std::uint32_t> open_leads(Arena& arena) const;
  void find_gains(const Outlook& outlook, std::span<const Probe> unseen, std::span<Prospect> open,
                  Budget* budget);
  void rate_tour(std::span<const std::uint32_t> left, float worth, std::span<const Move> moves,
                 std::span<float> best, std::span<float> sums, Arena& arena);
  void mark_direct(std::span<const Move> moves, float mark);
  [[nodiscard]] bool can_repeat(const Lead& lead) const;

  /// Of the lead's probes, those not read yet.
  std::span<std::uint32_t> unread(const Lead& lead, std::span<std::uint32_t> out) const;

  const MoveGraph& graph_;
  Tours tours_;
  Evaluator& evaluator_;
  const RouteDraft& draft_;
  bool weighed_ = false;            ///< Whether the evaluator found the leads, and weighs them.
  std::vector<Lead> leads_;         ///< Their probes are the graph's.
  std::vector<float> first_gains_;  ///< Otherwise: each lead's gain when read at once.
  std::size_t longest_ = 1;
  std::vector<float> direct_;  ///< By probe: what a move gets for taking it. 0 between calls.
};

}  // namespace sonde
