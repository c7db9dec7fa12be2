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
    const std::span<std::size_t> fresh = scratch.take<std::size_t>(moves.size());
    std::size_t count = 0;
    for (std::size_t move = 0; move < moves.size(); ++move) {
      fresh[count] = move;
      count += draft.reads_new(moves[move]) ? 1 : 0;
    }
    if (count > 0) {
      return moves[fresh[random.below(count)]];
    }
  }
  return moves[random.below(moves.size())];
}

}  // namespace sonde
