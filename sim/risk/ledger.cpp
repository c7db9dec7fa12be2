#include "sonde/sim/risk/ledger.h"

#include <array>
#include <cmath>
#include <utility>

#include "sonde/sim/estimators/moments.h"

namespace sonde {
namespace {

constexpr std::size_t replicates = 8;
constexpr std::size_t worlds_a_replicate = 512;

/// No planner's key leads to it.
Key key_of(const VehicleState& state, std::span<const Reading> readings) {
  std::uint64_t seen = 0;
  for (const auto& [probe, value] : readings) {
    seen += hash(probe, value.value_or(0));
  }
  return Key{}.child(state.hash()).child(seen);
}

}  // namespace

Ledger::Ledger(const Problem& problem, RiskGate gate)
    : problem_(problem),
      gate_(std::move(gate)),
      state_(problem.scenario->start),
      belief_(problem.prior) {
  outlooks_.emplace_back();
}

Ledger::Ledger(const Problem& problem) : Ledger(problem, RiskGate(problem)) {
  credit_ = gate_.earns_credit() ? score() : 0;
  open();
}

std::unique_ptr<Ledger> Ledger::successor() const {
  std::unique_ptr<Ledger> next(new Ledger(problem_, gate_));
  next->credit_ = credit_;
  next->state_ = state_;
  next->belief_ = belief_;
  next->choices_ = choices_;
  next->note(readings_);
  next->stop_.emplace(next->lasting_);
  return next;
}

void Ledger::arrive(const VehicleState& state, const Belief& belief,
                    std::span<const Reading> readings) {
  if (gate_.earns_credit()) {
    const std::span<const Move> moves = problem_.scenario->vehicle->moves(state_, lasting_);
    if (const auto move = std::ranges::find(moves, state.place, &Move::to); move != moves.end()) {
      credit_ = backing(*move);
    }
  }
  note(readings.subspan(readings_.size()));
  state_ = state;
  belief_ = belief.shared_from_this();
  evaluators_.clear();
  if (gate_.earns_credit() && state.moves_left > 0) {
    // The next credit needs it. Asked now, the belief can hand that work on to the next one.
    static_cast<void>(view(0).score({}, scratch_));
  }
  open();
}

void Ledger::note(std::span<const Reading> readings) {
  for (const Reading& reading : readings) {
    readings_.push_back(reading);
    if (const Outlook& last = outlooks_.back(); reading.value) {
      outlooks_.push_back({&last, reading, last.hash + hash(reading.probe, *reading.value)});
    } else {
      lost_.push_back(reading.probe);
    }
  }
}

double Ledger::allowed() {
  return allowed_by(gate_.heeds_reward() && !gate_.earns_credit() ? score() : credit_);
}

// RiskGate::allows(), solved for the risk.
double Ledger::allowed_by(double reward) const {
  const RiskPolicy& policy = *problem_.risk;
  const double odds = policy.relax * policy.share * policy.bound(reward);
  return odds / (1 + odds);
}

void Ledger::open() {
  stop_.emplace(lasting_);
  choices_ = std::max<std::size_t>(problem_.scenario->vehicle->moves(state_, lasting_).size(), 1);
  const std::span<const Move> moves = gate_.admit(
      state_, credit_, [&](const Move& move) { return backing(move); }, lasting_);
  admissible_.assign(moves.begin(), moves.end());
}

const Move* Ledger::owed_move() {
  return gate_.allows(state_.risk, credit_) || gate_.allows(state_.risk, score())
             ? nullptr
             : gate_.safest_move(state_, lasting_);
}

double Ledger::backing(const Move& move) {
  return std::max(credit_, at_least(move.probes, [&](const Viewpoint& view) {
                    return gate_.backing(state_, credit_, move, view, scratch_);
                  }));
}

double Ledger::least_risk(const Move& move) {
  return gate_.least_risk(state_.after(move), scratch_);
}

std::span<const Move> Ledger::moves(const VehicleState& state, Arena& arena) const {
  return state.hash() == state_.hash() ? admissible()
                                       : problem_.scenario->vehicle->moves(state, arena);
}

Viewpoint Ledger::view(std::size_t replicate) {
  const bool listed = belief_->enumeration() != nullptr;
  // An evaluator counts information from its own start, and `basic` needs all of the mission's.
  const bool from_start = listed && !gate_.earns_credit();
  while (evaluators_.size() <= replicate) {
    evaluators_.emplace_back(from_start ? *problem_.prior : *belief_,
                             over_all_outcomes(problem_.query),
                             std::span(readings_).first(from_start ? 0 : readings_.size()),
                             listed ? Sampling{.worlds = Sampling::all, .outcomes = listed_outcomes}
                                    : Sampling{.worlds = worlds_a_replicate, .outcomes = 32},
                             key_of(state_, readings_).child(evaluators_.size()));
  }
  return {.evaluator = evaluators_[replicate],
          .outlook = from_start ? outlooks_.back() : Outlook::now,
          .lost = lost_,
          .strict = true};
}

double Ledger::score() {
  return std::max(0.0,
                  at_least({}, [&](const Viewpoint& view) { return view.score({}, scratch_); }));
}

// The largest of n normal errors is on average under sqrt(2 ln n) standard errors, so a planner
// gains nothing by picking the luckiest estimate. One more allows for the error in the spread.
double Ledger::at_least(std::span<const Probe> probes,
                        const std::function<double(const Viewpoint&)>& estimate) {
  if (const Viewpoint first = view(0); first.evaluator.sums_exactly(probes)) {
    return estimate(first);
  }
  std::array<double, replicates> estimates{};
  for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
    estimates[replicate] = estimate(view(replicate));
  }
  const SampleMoments found = moments_of(estimates);
  const double errors = 1 + std::sqrt(2 * std::log(static_cast<double>(choices_)));
  return found.mean - errors * found.spread / std::sqrt(replicates - 1.0);
}

}  // namespace sonde
