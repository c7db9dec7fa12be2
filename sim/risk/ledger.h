#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sonde/sim/risk/risk_gate.h"

namespace sonde {

/// The account of one mission's risk at one of its stops. It depends on nothing but the problem and
/// the moves and readings so far, and estimates on worlds that no planner has seen.
///
/// As a Vehicle it has only the admissible moves from here, and all the usual ones further on.
class Ledger final : public Vehicle {
 public:
  /// For a table, with Sampling::all. It decides how many noisy readings have their outcomes
  /// listed.
  static constexpr std::size_t listed_outcomes = 256;

  /// At the start. The problem is_bounded(), and must outlive this.
  explicit Ledger(const Problem& problem);

  /// Books the move to `state`. `belief` is the prior, given all the mission's `readings`.
  /// A move that the vehicle does not list earns no credit.
  void arrive(const VehicleState& state, const Belief& belief, std::span<const Reading> readings);

  /// A ledger with the same account, which serves for nothing until its next arrival.
  [[nodiscard]] std::unique_ptr<Ledger> successor() const;

  /// The most that the mission's risks may sum to, by the reward that backs them now.
  [[nodiscard]] double allowed();

  /// The same by another reward, such as a move's backing().
  [[nodiscard]] double allowed_by(double reward) const;

  /// See RiskGate.
  [[nodiscard]] double credit() const { return credit_; }

  /// They last until the next arrival.
  [[nodiscard]] std::span<const Move> admissible() const { return admissible_; }

  /// What must be flown if the planner stops: under `basic`, the safest finish, for as long as the
  /// score does not cover the risk already taken. Otherwise null.
  [[nodiscard]] const Move* owed_move();

  /// RiskGate::backing() for a move from here, taken low enough to be relied on.
  [[nodiscard]] double backing(const Move& move);

  /// The risk of the whole mission if it makes this move and then the safest finish.
  [[nodiscard]] double least_risk(const Move& move);

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state, Arena& arena) const override;
  [[nodiscard]] Move dearest() const override { return problem_.scenario->vehicle->dearest(); }
  [[nodiscard]] bool steady() const override { return problem_.scenario->vehicle->steady(); }

 private:
  Ledger(const Problem& problem, RiskGate gate);

  void note(std::span<const Reading> readings);
  void open();
  [[nodiscard]] Viewpoint view(std::size_t replicate);
  [[nodiscard]] double score();
  [[nodiscard]] double at_least(std::span<const Probe> probes,
                                const std::function<double(const Viewpoint&)>& estimate);

  const Problem& problem_;
  RiskGate gate_;
  double credit_ = 0;

  // Of this stop.
  VehicleState state_;
  std::shared_ptr<const Belief> belief_;
  std::vector<Reading> readings_;
  std::vector<Probe> lost_;
  std::deque<Evaluator> evaluators_;  ///< Independent of one another, and made when first needed.
  std::deque<Outlook> outlooks_;
  std::size_t choices_ = 1;
  std::vector<Move> admissible_;
  Arena lasting_;
  std::optional<Arena::Scope> stop_;
  Arena scratch_;
};

}  // namespace sonde
