#include "sonde/planners/adaptive/beam_search.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "sonde/planners/survival.h"
#include "sonde/sim/risk/risk_gate.h"

namespace sonde {
namespace {

/// A route, as an earlier one and a move.
struct Trail {
  const Trail* before = nullptr;
  const Move* move = nullptr;
  VehicleState state;
  double score = 0;
  Survival survival;
  double promise = 0;  ///< Its value, were it to go on gaining as it has.
  bool known = false;  ///< Whether it follows the best route found so far.

  // Only for one that is kept.
  double credit = 0;
  std::span<const Probe> probes;

  [[nodiscard]] double value() const { return survival.mean(score); }
};

/// The search of one decision.
class Beam {
 public:
  Beam(const Problem& problem, const Situation& situation, RiskGate* gate, Evaluator& evaluator,
       std::uint32_t horizon)
      : scenario_(*problem.scenario),
        situation_(situation),
        gate_(gate),
        evaluator_(evaluator),
        horizon_(horizon) {
    for (const Reading& reading : situation.readings) {
      if (!reading.value) {
        lost_.push_back(reading.probe);
      }
    }
    root_ = {.state = situation.state,
             .score = evaluator.score(Outlook::now),
             .known = true,
             .credit = situation.credit};
  }

  /// Replaces `route` by the best that is found, which is no worse if it is still admissible.
  /// Returns its value.
  double improve(std::vector<Place>& route, std::size_t width, Budget& budget) {
    const Arena::Scope scope(arena_);
    narrowed_ = false;
    const Trail* best = nullptr;
    std::span<const Trail> trails(&root_, 1);
    for (std::size_t made = 0; !trails.empty(); ++made) {
      longer_.clear();
      bool affords = true;
      for (const Trail& trail : trails) {
        if (!affords && !trail.known) {
          continue;
        }
        const std::span<const Move> moves = moves_after(trail);
        if (moves.empty() && (best == nullptr || trail.value() > best->value())) {
          best = &trail;
        }
        for (const Move& move : moves) {
          affords = budget.spend();
          lengthen(trail, move, made + 1).known =
              trail.known && made < route.size() && route[made] == move.to;
        }
      }
      narrowed_ = narrowed_ || !affords;
      trails = keep(width);
    }
    route.clear();
    for (const Trail* at = best; at->before != nullptr; at = at->before) {
      route.push_back(at->state.place);
    }
    std::ranges::reverse(route);
    return best->value();
  }

  /// Whether the last search left any route out.
  [[nodiscard]] bool narrowed() const { return narrowed_; }

 private:
  [[nodiscard]] Viewpoint view(const Trail& trail) {
    return {
        .evaluator = evaluator_, .outlook = Outlook::now, .unseen = trail.probes, .lost = lost_};
  }

  std::span<const Move> moves_after(const Trail& trail) {
    if (trail.before == nullptr) {
      return situation_.vehicle.moves(trail.state, arena_);
    }
    if (trail.state.moves_left + horizon_ <= root_.state.moves_left) {
      return {};
    }
    return gate_ != nullptr ? gate_->admit_from(view(trail), trail.state, trail.credit, arena_)
                            : scenario_.vehicle->moves(trail.state, arena_);
  }

  Trail& lengthen(const Trail& before, const Move& move, std::size_t moves) {
    Trail& trail = longer_.emplace_back(Trail{.before = &before,
                                              .move = &move,
                                              .state = before.state.after(move),
                                              .score = view(before).score(move.probes, arena_),
                                              .survival = before.survival});
    trail.survival.risk(move, [&] { return before.score; });
    const double rate = (trail.score - root_.score) / static_cast<double>(moves);
    trail.promise = trail.survival.mean(trail.score + rate * trail.state.moves_left);
    return trail;
  }

  /// The most promising of the longer routes, in order. Few may end at one place, or they would
  /// crowd out those that must get past something first.
  std::span<const Trail> keep(std::size_t width) {
    const std::size_t most_at_a_place = 1 + width / 128;
    order_.clear();
    for (const Trail& trail : longer_) {
      order_.emplace_back(-trail.promise, &trail);
    }
    std::ranges::sort(order_);
    ends_.assign(scenario_.places.size(), 0);
    const std::span<Trail> kept = arena_.take<Trail>(std::min(width + 1, longer_.size()));
    std::size_t count = 0;
    std::size_t chosen = 0;
    for (const auto& [rank, trail] : order_) {
      if (trail->known ||
          (chosen < width && ends_[index(trail->state.place)]++ < most_at_a_place)) {
        chosen += trail->known ? 0 : 1;
        complete(kept[count++] = *trail);
      }
    }
    narrowed_ = narrowed_ || count < longer_.size();
    return kept.first(count);
  }

  void complete(Trail& trail) {
    const Trail& before = *trail.before;
    trail.probes = view(before).planned(trail.move->probes, arena_);
    if (gate_ != nullptr) {
      trail.credit =
          gate_->credit_after(before.state, before.credit, *trail.move, view(before), arena_);
    }
  }

  const Scenario& scenario_;
  const Situation& situation_;
  RiskGate* gate_;
  Evaluator& evaluator_;
  std::uint32_t horizon_;
  std::vector<Probe> lost_;
  Trail root_;
  bool narrowed_ = false;

  Arena arena_;
  std::vector<Trail> longer_;
  std::vector<std::pair<double, const Trail*>> order_;
  std::vector<std::uint32_t> ends_;  ///< By place.
};

class BeamSearch final : public Planner {
 public:
  BeamSearch(const Problem& problem, const Effort& effort, const Sampling& sampling,
             std::uint32_t horizon)
      : problem_(problem),
        effort_(effort),
        sampling_(sampling),
        horizon_(horizon),
        gate_(gate_of(problem)) {}

  Decision decide(const Situation& situation, Key key) override {
    Budget budget(effort_, situation.interrupt);
    Evaluator evaluator(situation.belief, situation.query, situation.readings, sampling_, key,
                        situation.awaited);
    Beam beam(problem_, situation, gate_ ? &*gate_ : nullptr, evaluator, horizon_);
    Decision decision{.route = std::move(rest_)};
    // The clock gives no count to share out, so under it the beam widens until time is up.
    const std::size_t widest = widest_for(situation);
    std::size_t width = effort_.seconds ? std::min<std::size_t>(widest, 4) : widest;
    decision.expected = beam.improve(decision.route, width, budget);
    while (width < widest && beam.narrowed() && !budget.overdue()) {
      width = std::min(4 * width, widest);
      decision.expected = beam.improve(decision.route, width, budget);
    }
    if (situation.query.objective.kind == Objective::Kind::information &&
        !situation.readings.empty()) {
      decision.expected.reset();  // The evaluator counts information from now.
    }
    if (situation.state.moves_left > horizon_) {
      decision.expected.reset();
    }
    rest_.assign(decision.route.begin() + 1, decision.route.end());
    return decision;
  }

 private:
  /// Each move of the whole mission, or of the horizon, gets an equal share of the rollouts.
  [[nodiscard]] std::size_t widest_for(const Situation& situation) const {
    constexpr std::uint64_t most_tried = 4'000'000;  // Which bounds the memory.
    Arena arena;
    const std::size_t choices = problem_.scenario->vehicle->moves(situation.state, arena).size();
    return std::max<std::size_t>(
        std::min(effort_.rollouts, most_tried) /
            (choices * std::min(problem_.scenario->start.moves_left, horizon_)),
        1);
  }

  Problem problem_;
  Effort effort_;
  Sampling sampling_;
  std::uint32_t horizon_;
  std::optional<RiskGate> gate_;
  std::vector<Place> rest_;  ///< Of the last route chosen.
};

}  // namespace

bool suits_beam_search(const Problem& problem, std::size_t probes) {
  constexpr std::size_t many = 256;
  constexpr std::size_t most_places_guided = 50'000;  // A guide keeps a row of them for each probe.
  const auto real = [](const AttributeTraits& each) { return each.type == ValueType::real; };
  const Objective& objective = problem.query.objective;
  const bool sums_normal_sites = problem.query.sums_sites() &&
                                 problem.prior->gaussian() != nullptr &&
                                 std::ranges::all_of(problem.prior->domain()->traits, real);
  return probes > many && !objective.until && objective.best_share == 1 &&
         (sums_normal_sites || problem.scenario->places.size() > most_places_guided);
}

std::unique_ptr<Planner> make_beam_search(const Problem& problem, const Effort& effort,
                                          const Sampling& sampling, std::uint32_t horizon) {
  return std::make_unique<BeamSearch>(problem, effort, sampling, horizon);
}

}  // namespace sonde
