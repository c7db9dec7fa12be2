#include "sonde/planners/greedy.h"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "sonde/planners/route_draft.h"
#include "sonde/planners/search_options.h"
#include "sonde/planners/shortlist.h"
#include "sonde/planners/survival.h"
#include "sonde/sim/mission/budget.h"

namespace sonde {
namespace {

class Greedy final : public Planner {
 public:
  Greedy(RouteDraft draft, const Sampling& sampling, std::optional<double> seconds)
      : draft_(std::move(draft)), sampling_(sampling), effort_{.seconds = seconds} {}

  Decision decide(const Situation& situation, Key key) override {
    Budget budget(effort_, situation.interrupt);
    Evaluator evaluator(situation.belief, situation.query, situation.readings, sampling_,
                        key.child(0), situation.awaited);
    RandomStream random(key);
    const Arena::Scope scope(arena_);
    draft_.start(situation);

    std::vector<std::pair<double, const Move*>> lots;
    for (const Move& move : situation.vehicle.moves(situation.state, arena_)) {
      lots.emplace_back(random.uniform(), &move);
    }
    if (budget.timed()) {
      std::ranges::sort(lots);  // Those tried in time are then a fair sample.
    }

    // Ties go to a move that reads something new, and then to chance.
    std::tuple best{-std::numeric_limits<double>::infinity(), false, 0.0, Place{}};
    for (const auto& [lot, tried] : lots) {
      if (!budget.spend()) {
        break;
      }
      const Move& move = *tried;
      const bool reads_new = draft_.reads_new(move);
      Survival survival;
      survival.risk(move, [&] { return evaluator.score(Outlook::now); });
      draft_.extend(move);
      best = std::max(best, {survival.mean(evaluator.score(Outlook::now, draft_.probes())),
                             reads_new, lot, move.to});
      draft_.rewind();
    }
    return {.route = {std::get<Place>(best)}};
  }

 private:
  RouteDraft draft_;
  Sampling sampling_;
  Effort effort_;
  Arena arena_;
};

}  // namespace

PlannerFactory make_greedy(const Problem& problem, const Sampling& sampling,
                           std::optional<double> seconds) {
  return [draft = RouteDraft(problem), sampling, seconds] {
    return std::make_unique<Greedy>(draft, sampling, seconds);
  };
}

PlannerKind greedy_planner() {
  return {.name = "greedy",
          .help = "the move that scores best if the mission ended after it",
          .options = sampling_options(),
          .make = [](const Options& options, const Problem& whole) {
            return with_shortlist(whole, [&](const Problem& problem) {
              return make_greedy(problem, read_sampling(options, *problem.prior));
            });
          }};
}

}  // namespace sonde
