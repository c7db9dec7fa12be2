#pragma once

#include <span>

#include "sonde/planners/route_draft.h"

namespace sonde {

/// One of `moves`, at random. With `prefer_new`, nearly always one that adds to what `draft` reads.
[[nodiscard]] inline const Move& rollout_move(std::span<const Move> moves, const RouteDraft& draft,
                                              bool prefer_new, RandomStream& random,
                                              Arena& scratch) {
  constexpr double preference = 0.95;
  if (prefer_new && random.uniform() < preference) {
    const std::span<const Move*> fresh = scratch.take<const Move*>(moves.size());
    std::size_t count = 0;
    for (const Move& move : moves) {
      fresh[count] = &move;
      count += draft.reads_new(move) ? 1 : 0;
    }
    if (count > 0) {
      return *fresh[random.below(count)];
    }
  }
  return moves[random.below(moves.size())];
}

}  // namespace sonde
