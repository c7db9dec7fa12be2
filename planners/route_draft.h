#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sonde/sim/mission/planner.h"
#include "sonde/sim/mission/problem.h"
#include "sonde/sim/risk/risk_gate.h"

namespace sonde {

/// A route being built a move at a time, the readings that it would add, and its risk.
class RouteDraft {
 public:
  /// Starts where the mission does.
  explicit RouteDraft(const Problem& problem);

  /// Starts again from the situation, with no moves.
  void start(const Situation& situation);

  /// The moves from its end that the ledger would admit, if `view` is what is known there.
  /// It needs start(), in this decision.
  [[nodiscard]] std::span<const Move> moves(const Viewpoint& view, Arena& arena) {
    return gate_ && !route_.empty() ? admitted(view, arena) : vehicle_->moves(state(), arena);
  }

  /// Adds no credit.
  void extend(const Move& move);

  /// Adds the credit that the move earns, if `view` is what is known before it.
  void extend(const Move& move, const Viewpoint& view, Arena& scratch);

  /// Takes back all but the first so many moves.
  void rewind(std::size_t moves = 0);

  /// Whether a probe can matter. It cannot once its value is known and its site needs no visit, or
  /// once a reading of it has been lost.
  [[nodiscard]] bool useful(const Probe& probe) const { return marks_[slot(probe)] != Mark::spent; }

  [[nodiscard]] bool unread(const Probe& probe) const {
    return marks_[slot(probe)] == Mark::unread;
  }

  /// Whether the move reads anything useful for the first time.
  [[nodiscard]] bool reads_new(const Move& move) const {
    return std::ranges::any_of(move.probes, [&](const Probe& probe) { return unread(probe); });
  }

  [[nodiscard]] const VehicleState& state() const { return stages_.back().state; }
  [[nodiscard]] const std::vector<Place>& route() const { return route_; }

  /// Whether any move can fail, and whether a bound can forbid one.
  [[nodiscard]] bool risky() const { return risky_; }
  [[nodiscard]] bool bounded() const { return gate_.has_value(); }

  /// Equal for drafts that have spent the same risk and earned the same credit, if that matters.
  [[nodiscard]] std::uint64_t risk_hash() const {
    return gate_ ? gate_->hash(state(), stages_.back().credit) : 0;
  }

  /// The useful ones, in order.
  [[nodiscard]] std::span<const Probe> probes() const { return probes_; }
  [[nodiscard]] std::uint64_t probes_hash() const { return stages_.back().probes_hash; }

  /// The moves left at each reading, summed: more for routes that read sooner.
  [[nodiscard]] std::uint64_t promptness() const { return stages_.back().promptness; }

 private:
  enum class Mark : std::uint8_t { unread, read_with_noise, spent };

  struct Stage {
    VehicleState state;
    std::size_t probes = 0;
    std::uint64_t probes_hash = 0;
    std::uint64_t promptness = 0;
    double credit = 0;
  };

  [[nodiscard]] std::span<const Move> admitted(const Viewpoint& view, Arena& arena);

  [[nodiscard]] std::size_t slot(const Probe& probe) const {
    return index(probe.attribute) * sites_ + index(probe.site);
  }

  const Vehicle* vehicle_ = nullptr;
  std::optional<RiskGate> gate_;
  bool risky_;
  std::size_t sites_;
  std::vector<Mark> marks_;
  std::vector<Stage> stages_;  ///< The start, and one after each move.
  std::vector<Place> route_;
  std::vector<Probe> probes_;
  std::vector<Mark> marks_before_;  ///< One for each probe.
};

}  // namespace sonde
