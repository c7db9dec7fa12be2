#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "sonde/core/arena.h"
#include "sonde/sim/query/answers.h"
#include "sonde/sim/world/cell.h"

namespace sonde {

/// Sorts the worlds of a cell into groups by what some readings would show.
/// Time and memory grow with the worlds, not with the number of possible outcomes.
class Partition {
 public:
  /// The worlds of one group.
  struct Worlds {
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

    template <class Visit>
    void for_each(Visit&& visit) const {
      for (std::uint32_t world = first; world != none; world = next[world]) {
        visit(world);
      }
    }

    std::uint32_t first;
    std::span<const std::uint32_t> next;
  };

  /// One group, of all the cell's members. Both arguments must outlive this.
  Partition(const Cell& cell, Arena& arena);

  void split(const Column& column);

  /// Like split(), but a world's group stays the binary number that its flags spell.
  void append(Bits column);

  [[nodiscard]] std::uint32_t group(std::size_t world) const { return groups_[world]; }

  /// Every member's group is below this.
  [[nodiscard]] std::size_t range() const { return range_; }

  /// The weight of each group that is not empty.
  [[nodiscard]] std::span<const double> masses() const;

  /// Calls `visit(worlds, shares)` for each group that is not empty.
  template <class Visit>
  void for_each_group(const CodedAnswers& answers, Visit&& visit) const {
    const Tallies tallies = tally(answers);
    std::size_t start = 0;
    for (const Group& group : tallies.groups) {
      visit(Worlds{group.first, tallies.next}, tallies.shares.subspan(start, group.end - start));
      start = group.end;
    }
  }

 private:
  struct Group {
    std::uint32_t first;
    std::uint32_t end;  ///< Of its shares.
  };
  struct Tallies {
    std::span<const Group> groups;
    std::span<const Share> shares;
    std::span<const std::uint32_t> next;
  };

  [[nodiscard]] Tallies tally(const CodedAnswers& answers) const;
  void renumber();

  const Cell& cell_;
  Arena& arena_;
  std::span<std::uint32_t> groups_;  ///< By world; meaningless outside the cell.
  std::size_t range_ = 1;
};

}  // namespace sonde
