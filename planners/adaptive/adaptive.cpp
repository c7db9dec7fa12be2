#include "sonde/planners/adaptive/adaptive.h"

#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <memory>
#include <thread>
#include <utility>

#include "sonde/core/cpu_clock.h"
#include "sonde/planners/adaptive/beam_search.h"
#include "sonde/planners/adaptive/searcher.h"
#include "sonde/planners/adaptive/stepwise.h"
#include "sonde/planners/greedy.h"
#include "sonde/planners/search_options.h"
#include "sonde/planners/shortlist.h"
#include "sonde/sim/query/bank_limit.h"

namespace sonde {
namespace {

constexpr std::int64_t default_rollouts = 2000;

/// The move with the best mean value. A search that did not try a move gives it its lowest value.
std::optional<MoveValue> pool(std::span<const std::vector<MoveValue>> searches) {
  std::optional<MoveValue> best;
  for (const std::vector<MoveValue>& search : searches) {
    for (const MoveValue& move : search) {
      double sum = 0;
      double count = 0;
      for (const std::vector<MoveValue>& other : searches) {
        if (!other.empty()) {
          const auto same = std::ranges::find(other, move.to, &MoveValue::to);
          sum +=
              (same != other.end() ? *same : std::ranges::min(other, {}, &MoveValue::value)).value;
          count += 1;
        }
      }
      if (!best || sum / count > best->value + 1e-12 * std::abs(best->value)) {
        best = {move.to, sum / count};
      }
    }
  }
  return best;
}

class Adaptive final : public Planner {
 public:
  explicit Adaptive(std::shared_ptr<const AdaptiveSetup> setup) : setup_(std::move(setup)) {
    const int threads = setup_->effort.seconds ? tbb::this_task_arena::max_concurrency() : 1;
    for (int i = 0; i < threads; ++i) {
      searchers_.emplace_back(*setup_);
    }
  }

  Decision decide(const Situation& situation, Key key) override {
    const Budget budget(setup_->effort, situation.interrupt);
    std::vector<std::vector<MoveValue>> found(searchers_.size());
    Decision decision;
    if (searchers_.size() == 1) {
      found.front() = searchers_.front().think(situation, budget, key);
    } else {
      decision.other_cpu_seconds = think_together(situation, budget, key, found);
    }
    if (const std::optional<MoveValue> best = pool(found)) {
      const Objective& objective = situation.query.objective;
      decision.route = {best->to};
      const bool counts_all = objective.kind != Objective::Kind::information ||
                              situation.readings.empty() || situation.score;
      if (objective.best_share == 1 && counts_all &&
          situation.state.moves_left <= setup_->graph.horizon()) {
        decision.expected = best->value;
      }
    }
    return decision;
  }

 private:
  /// Each idle thread runs a search of its own. Returns their CPU time.
  double think_together(const Situation& situation, const Budget& budget, Key key,
                        std::span<std::vector<MoveValue>> found) {
    std::atomic<double> cpu_seconds = 0;
    tbb::this_task_arena::isolate([&, caller = std::this_thread::get_id()] {
      tbb::task_group group;
      for (std::size_t i = 1; i < searchers_.size(); ++i) {
        group.run([&, i] {
          if (std::this_thread::get_id() != caller) {
            const double started = thread_cpu_seconds();
            found[i] = searchers_[i].think(situation, budget, key.child(i));
            cpu_seconds += thread_cpu_seconds() - started;
          }
        });
      }
      group.run_and_wait([&] { found.front() = searchers_.front().think(situation, budget, key); });
    });
    return cpu_seconds;
  }

  std::shared_ptr<const AdaptiveSetup> setup_;
  std::deque<Searcher> searchers_;
};

/// More effort can tell smaller differences apart, which takes more worlds.
Sampling sampling_for(const Options& options, const Effort& effort, const Problem& problem,
                      const MoveGraph& graph) {
  constexpr double rollouts_a_second = 5e5;
  const double rollouts = std::min(static_cast<double>(effort.rollouts),
                                   effort.seconds.value_or(1e9) * rollouts_a_second);
  Sampling sampling{.quick_branches = true};
  const Evaluator sample(*problem.prior, problem.query, {}, sampling, {});
  double worlds = 0;
  if (std::ranges::all_of(graph.probes(),
                          [&](const Probe& probe) { return sample.splits(probe); })) {
    // Drawing them should take no more than half of the time.
    const auto sites = static_cast<double>(problem.prior->domain()->sites.size());
    // Weights cost more than flags, but each world then counts in every outcome.
    const bool noisy = std::ranges::any_of(graph.probes(),
                                           [](const Probe& probe) { return !probe.noise.exact(); });
    worlds = std::clamp(std::min((noisy ? 24 : 64) * std::sqrt(rollouts), rollouts * 250 / sites),
                        1024.0, 65536.0);
    const Enumeration* all = problem.prior->enumeration();
    sampling.always_draw =
        !noisy && all != nullptr && 16 * static_cast<double>(all->cell.count()) > worlds;
  } else {
    const double more =
        effort.seconds ? 1 : std::clamp(std::sqrt(rollouts / default_rollouts), 1.0, 8.0);
    worlds = more * static_cast<double>(sampling.worlds);
    sampling.outcomes = static_cast<std::size_t>(more * static_cast<double>(sampling.outcomes));
  }
  constexpr std::size_t block = 512;
  sampling.worlds = options.has("worlds")
                        ? read_draws(options, "worlds", *problem.prior)
                        : block * std::min<std::size_t>(std::lround(worlds / block),
                                                        most_worlds(*problem.prior) / block);
  return sampling;
}

PlannerFactory make(const Options& options, const Problem& problem) {
  const Effort effort = read_effort(options, default_rollouts);
  if (suits_stepwise(problem, effort)) {
    Sampling sampling;
    if (options.has("worlds")) {
      sampling.worlds = read_draws(options, "worlds", *problem.prior);
    }
    return [greedy = make_greedy(problem, sampling, effort.seconds)] {
      return make_stepwise(greedy());
    };
  }
  MoveGraph graph(problem);
  const Sampling sampling = sampling_for(options, effort, problem, graph);
  if (suits_beam_search(problem, graph.probes().size())) {
    return [=, horizon = graph.horizon()] {
      return make_beam_search(problem, effort, sampling, horizon);
    };
  }
  return [setup = std::make_shared<const AdaptiveSetup>(
              AdaptiveSetup{problem, std::move(graph), RouteDraft(problem), effort, sampling})] {
    return std::make_unique<Adaptive>(setup);
  };
}

}  // namespace

PlannerKind adaptive_planner() {
  std::vector<Option> options = effort_options(default_rollouts);
  options.push_back({.name = "worlds",
                     .type = OptionType::integer,
                     .help = "how many possible worlds to draw; left out, more for a larger budget",
                     .least = 2,
                     .most = 1 << 20});
  return {.name = "adaptive",
          .help = "a search over policies, which values \"look here, then decide\"",
          .options = options,
          .make = [](const Options& given, const Problem& whole) {
            return with_shortlist(whole,
                                  [&](const Problem& problem) { return make(given, problem); });
          }};
}

}  // namespace sonde
