#include "sonde/planners/pomcp.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <tuple>
#include <utility>

#include "sonde/core/hash_map.h"
#include "sonde/planners/rollout_move.h"
#include "sonde/planners/search_options.h"
#include "sonde/planners/survival.h"
#include "sonde/sim/mission/goal.h"

namespace sonde {
namespace {

constexpr std::int64_t default_rollouts = 10'000;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// The rewards of the rollouts that made one move after one history.
struct Arm {
  double visits = 0;
  double mean = 0;
};

/// The arms of each history met, in the vehicle's order of moves. A history is named by a hash, so
/// the part of the tree that a real move leads to is there for the next search.
class HistoryTree {
 public:
  [[nodiscard]] static std::uint64_t after(std::uint64_t history, Place to,
                                           std::uint64_t readings_hash) {
    return scramble(scramble(history + index(to)) + readings_hash);
  }

  [[nodiscard]] std::span<Arm> find(std::uint64_t history) const {
    const std::span<Arm>* arms = nodes_.find(history);
    return arms == nullptr ? std::span<Arm>() : *arms;
  }

  std::span<Arm> add(std::uint64_t history, std::size_t moves) {
    bytes_ += moves * sizeof(Arm) + bytes_a_node;
    return nodes_[history] = arms_.filled(moves, Arm{});
  }

  /// The share of its memory that is taken.
  [[nodiscard]] double fullness() const { return static_cast<double>(bytes_) / most_bytes; }

 private:
  static constexpr double most_bytes = 256e6;
  static constexpr std::size_t bytes_a_node = 200;  ///< With the table's free slots.

  HashMap<std::span<Arm>> nodes_;
  Arena arms_;
  std::size_t bytes_ = 0;
};

struct Settings {
  Effort effort;
  Sampling sampling;
  double exploration;
  bool prefer_new;
  Query query;
  Goal goal;
};

class Pomcp final : public Planner {
 public:
  Pomcp(RouteDraft draft, Settings settings)
      : draft_(std::move(draft)), settings_(std::move(settings)) {}

  Decision decide(const Situation& situation, Key key) override {
    Budget budget(settings_.effort, situation.interrupt);
    Evaluator evaluator(situation.belief, settings_.query, situation.readings, settings_.sampling,
                        key.child(0), situation.awaited);
    random_ = RandomStream(key);
    const Arena::Scope scope(scratch_);
    const std::span<const Move> moves = situation.vehicle.moves(situation.state, scratch_);
    const std::span<const Arm> arms = move_root(situation, moves.size());

    // A score at its ceiling can still fall, so some move must also be seen to keep it there.
    const bool at_ceiling =
        !settings_.goal.threshold() && evaluator.score(Outlook::now) >= evaluator.ceiling();
    const auto keeps_ceiling = [&](const Arm& arm) {
      return arm.visits >= 16 && arm.mean >= evaluator.ceiling();
    };
    while (!(at_ceiling && std::ranges::any_of(arms, keeps_ceiling)) && budget.spend()) {
      roll_out(situation, evaluator);
    }

    // Ties go to a move that reads something new, and then to chance.
    std::tuple best{-infinity, false, 0.0, Place{}};
    for (std::size_t move = 0; move < moves.size(); ++move) {
      if (arms[move].visits > 0) {
        best = std::max(best, {arms[move].mean, draft_.reads_new(moves[move]), random_.uniform(),
                               moves[move].to});
      }
    }
    return {.route = {std::get<Place>(best)}};
  }

 private:
  /// The evaluator counts information from now, and so do the rewards in the tree.
  [[nodiscard]] bool counts_from_now() const {
    return settings_.query.objective.kind == Objective::Kind::information;
  }

  /// Follows the last move and what it read. Returns the arms there.
  std::span<Arm> move_root(const Situation& situation, std::size_t moves) {
    std::uint64_t readings_hash = 0;
    for (const auto& [probe, shown] : situation.readings.subspan(read_)) {
      // As in rollouts, which skip the probes that cannot matter.
      readings_hash += draft_.useful(probe) ? hash(probe, shown.value_or(infinity)) : 0;
    }
    draft_.start(situation);
    read_ = situation.readings.size();
    root_ = HistoryTree::after(root_, situation.state.place, readings_hash);
    // With risk, rewards are weighted by survival from the old root.
    if (counts_from_now() || draft_.risky() || tree_.fullness() > 0.5 ||
        tree_.find(root_).empty()) {
      tree_ = {};
      lowest_ = infinity;
      highest_ = -infinity;
      return tree_.add(root_, moves);
    }
    return tree_.find(root_);
  }

  /// Plays one mission to its end, and adds the first new history on the way to the tree.
  void roll_out(const Situation& situation, Evaluator& evaluator) {
    const Arena::Scope scope(scratch_);
    const Goal& goal = settings_.goal;
    const double earned = counts_from_now() ? situation.score.value_or(0) : 0;
    const Outlook* outlook = &Outlook::now;
    std::uint64_t history = root_;
    bool in_tree = true;
    path_.clear();
    Survival survival;
    const auto reward = [&] {
      return goal.reward(draft_.state(), earned + evaluator.score(*outlook));
    };
    const auto open_moves = [&] { return draft_.moves({evaluator, *outlook}, scratch_); };
    for (std::span<const Move> moves = open_moves(); !moves.empty(); moves = open_moves()) {
      std::span<Arm> arms = in_tree ? tree_.find(history) : std::span<Arm>();
      if (in_tree && arms.empty()) {
        in_tree = false;
        arms = tree_.fullness() < 1 ? tree_.add(history, moves.size()) : arms;
      }
      const Move& move = in_tree
                             ? moves[most_promising(arms)]
                             : rollout_move(moves, draft_, settings_.prefer_new, random_, scratch_);
      if (!arms.empty()) {
        path_.push_back(&arms[&move - moves.data()]);
      }
      const std::uint64_t seen_before = outlook->hash;
      survival.risk(move, reward);
      outlook = &make(move, *outlook, evaluator);
      history = HistoryTree::after(history, move.to, outlook->hash - seen_before);
      if (goal.threshold() && goal.met(earned + evaluator.score(*outlook))) {
        break;
      }
    }
    back_up(survival.mean(reward()));
    draft_.rewind();
  }

  /// UCB1, from a random start so that ties favour no move.
  std::size_t most_promising(std::span<const Arm> arms) {
    double visits = 0;
    for (const Arm& arm : arms) {
      visits += arm.visits;
    }
    const double range = highest_ > lowest_ ? highest_ - lowest_ : 1;
    const double bonus = settings_.exploration * range * std::sqrt(std::log(visits + 1));
    std::size_t at = random_.below(arms.size());
    std::size_t chosen = at;
    double highest = -infinity;
    for (std::size_t seen = 0; seen < arms.size(); ++seen, at = at + 1 < arms.size() ? at + 1 : 0) {
      if (arms[at].visits == 0) {
        return at;
      }
      if (const double bound = arms[at].mean + bonus / std::sqrt(arms[at].visits);
          bound > highest) {
        highest = bound;
        chosen = at;
      }
    }
    return chosen;
  }

  /// Extends the draft, and draws what the move shows.
  const Outlook& make(const Move& move, const Outlook& before, Evaluator& evaluator) {
    const std::size_t read = draft_.probes().size();
    draft_.extend(move, {evaluator, before}, scratch_);
    const Outlook* outlook = &before;
    for (const Probe& probe : draft_.probes().subspan(read)) {
      double left = random_.uniform();
      for (const Branch& branch : evaluator.branches(*outlook, probe, scratch_)) {
        outlook = &branch.outlook;
        left -= branch.chance;
        if (left < 0) {
          break;
        }
      }
    }
    return *outlook;
  }

  void back_up(double reward) {
    lowest_ = std::min(lowest_, reward);
    highest_ = std::max(highest_, reward);
    for (Arm* arm : path_) {
      arm->visits += 1;
      arm->mean += (reward - arm->mean) / arm->visits;
    }
  }

  RouteDraft draft_;
  Settings settings_;
  RandomStream random_{Key{}};
  Arena scratch_;
  std::vector<Arm*> path_;

  // These last from one decision to the next.
  HistoryTree tree_;
  std::uint64_t root_ = 0;
  std::size_t read_ = 0;
  double lowest_ = infinity;  ///< Of the rewards in the tree.
  double highest_ = -infinity;
};

std::vector<Option> declarations() {
  std::vector<Option> options = effort_options(default_rollouts);
  std::ranges::move(sampling_options(), std::back_inserter(options));
  options.insert(
      options.end(),
      {{.name = "exploration",
        .type = OptionType::number,
        .help = "the weight of the bonus for little-tried moves, in ranges of the rewards seen",
        .fallback = 0.5,
        .least = 0},
       {.name = "prefer_new",
        .type = OptionType::flag,
        .help = "favour moves that read something new in rollouts",
        .fallback = true}});
  return options;
}

PlannerFactory factory(const Options& options, const Problem& problem) {
  Settings settings{.effort = read_effort(options, default_rollouts),
                    .sampling = read_sampling(options, *problem.prior),
                    .exploration = options.number("exploration"),
                    .prefer_new = options.flag("prefer_new"),
                    .query = problem.query,
                    .goal = Goal(problem)};
  settings.sampling.always_draw = true;
  settings.query.objective.best_share = 1;
  return
      [draft = RouteDraft(problem), settings] { return std::make_unique<Pomcp>(draft, settings); };
}

}  // namespace

PlannerKind pomcp_planner() {
  return {.name = "pomcp",
          .help =
              "a general tree search over moves and readings; it plans for the plain mean, "
              "whatever `best_share` is",
          .options = declarations(),
          .make = factory};
}

}  // namespace sonde
