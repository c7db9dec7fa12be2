#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "sonde/sim/mission/planner.h"
#include "sonde/sim/mission/problem.h"

namespace sonde {

/// A route being built a move at a time, and the readings that it would add.
class Draft {
 public:
  /// A point to go back to.
  struct Mark {
    VehicleState state;
    std::size_t moves = 0;
    std::size_t probes = 0;
    std::uint64_t probes_hash = 0;
    std::uint64_t promptness = 0;
  };

  /// Starts where the mission does.
  explicit Draft(const Problem& problem);

  /// Starts again from the situation, with no moves.
  void start(const Situation& situation);

  /// Takes back every move.
  void clear() { rewind({.state = start_}); }

  [[nodiscard]] Mark mark() const {
    return {state_, route_.size(), probes_.size(), probes_hash_, promptness_};
  }
  void rewind(const Mark& mark);

  void extend(const Move& move);

  /// Whether the move reads anything that was not known at the start, nor read since.
  [[nodiscard]] bool reads_new(const Move& move) const {
    return std::ranges::any_of(move.probes,
                               [&](const Probe& probe) { return !read_[slot(probe)]; });
  }

  [[nodiscard]] const VehicleState& state() const { return state_; }
  [[nodiscard]] const std::vector<Place>& route() const { return route_; }
  [[nodiscard]] std::span<const Probe> probes() const { return probes_; }

  /// Equal for drafts that have the same readings and the same routes open.
  [[nodiscard]] std::uint64_t hash() const { return state_.hash() + probes_hash_; }
  [[nodiscard]] std::uint64_t probes_hash() const { return probes_hash_; }

  /// The moves left after each new reading, summed: more for routes that read sooner.
  [[nodiscard]] std::uint64_t promptness() const { return promptness_; }

 private:
  [[nodiscard]] std::size_t slot(const Probe& probe) const {
    return index(probe.attribute) * sites_ + index(probe.site);
  }

  std::size_t sites_;
  std::vector<std::uint8_t> read_;
  VehicleState start_;
  VehicleState state_;
  std::vector<Place> route_;
  std::vector<Probe> probes_;
  std::uint64_t probes_hash_ = 0;
  std::uint64_t promptness_ = 0;
};

}  // namespace sonde
