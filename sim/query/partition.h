#pragma once

#include <cstdint>
#include <span>

#include "sonde/core/arena.h"
#include "sonde/sim/query/answers.h"
#include "sonde/sim/world/cell.h"

namespace sonde {

/// Sorts the worlds of a cell into groups by what some readings would show.
/// Time and memory grow with the worlds, not with the number of possible outcomes.
class Partition {
 public:
  /// One group, of all the cell's members. Both arguments must outlive this.
  Partition(const Cell& cell, Arena& arena);

  void split(Bits column);

  /// The weight of each group that is not empty.
  [[nodiscard]] std::span<const double> masses() const;

  /// Calls `visit(world, shares)` for each group that is not empty, with one of its worlds and
  /// its answers.
  template <class Visit>
  void for_each_group(const CodedAnswers& answers, Visit&& visit) const {
    const Tallies tallies = tally(answers);
    std::size_t start = 0;
    for (const Group& group : tallies.groups) {
      visit(group.world, tallies.shares.subspan(start, group.end - start));
      start = group.end;
    }
  }

 private:
  struct Group {
    std::uint32_t world;
    std::uint32_t end;  ///< Of its shares.
  };
  struct Tallies {
    std::span<const Group> groups;
    std::span<const Share> shares;
  };

  [[nodiscard]] Tallies tally(const CodedAnswers& answers) const;
  void renumber();

  const Cell& cell_;
  Arena& arena_;
  std::span<std::uint32_t> groups_;  ///< By world; meaningless outside the cell.
  std::size_t range_ = 1;            ///< Every member's group is below this.
};

}  // namespace sonde
