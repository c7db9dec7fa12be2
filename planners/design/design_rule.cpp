#include "sonde/planners/design/design_rule.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <limits>
#include <mutex>
#include <unordered_set>
#include <utility>

namespace sonde {
namespace {

/// A gap in the truth looks like a lost reading, so a site cannot be tried for ever.
constexpr std::uint8_t tries_if_readings_get_lost = 3;

/// A rule, and the field that it has kept up with.
class RuleState {
 public:
  RuleState(const Problem& problem, Attribute attribute, const DesignRule& rule)
      : field_(*problem.prior, attribute),
        rule_(rule.copy()),
        tries_(field_.size(), problem.plain ? 1 : tries_if_readings_get_lost) {
    settle(problem.scenario->known);
    // With no reading of an improper prior, the first move would undo the work.
    if (!field_.unbounded(0)) {
      rule_->start(field_);
      started_ = true;
    }
  }

  RuleState(const RuleState& other)
      : field_(other.field_),
        rule_(other.rule_->copy()),
        tries_(other.tries_),
        started_(other.started_) {}

  void advance(const Belief& next, std::span<const Reading> readings) {
    settle(readings);
    const auto downdates = field_.advance(next, readings);
    started_ = started_ && downdates;
    if (started_) {
      rule_->follow(field_, *downdates);
    }
  }

  [[nodiscard]] bool tells(const Probe& probe) const {
    return probe.attribute == field_.attribute() && tries_[index(probe.site)] > 0 &&
           field_.variance(index(probe.site)) > 0;
  }

  [[nodiscard]] bool tells(const Move& move) const {
    return std::ranges::any_of(move.probes, [&](const Probe& probe) { return tells(probe); });
  }

  /// Infinite for a first label, and minus infinity for a move that tells nothing.
  [[nodiscard]] std::vector<double> scores(std::span<const Move> moves) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::vector<double> all(moves.size(), -infinity);
    if (field_.any_unbounded()) {
      std::ranges::transform(moves, all.begin(), [&](const Move& move) {
        return gives_first_label(move) ? infinity : -infinity;
      });
      if (std::ranges::count(all, infinity) > 0) {
        return all;
      }
    }
    if (!std::exchange(started_, true)) {
      rule_->start(field_);
    }
    rule_->prepare(field_);
    std::vector<SiteReading> readings;
    for (std::size_t at = 0; at < moves.size(); ++at) {
      readings.clear();
      for (const Probe& probe : moves[at].probes) {
        if (tells(probe)) {
          readings.push_back(field_.reading(probe));
        }
      }
      if (!readings.empty()) {
        all[at] = rule_->score(field_, readings);
      }
    }
    return all;
  }

 private:
  [[nodiscard]] bool gives_first_label(const Move& move) const {
    return std::ranges::any_of(move.probes, [&](const Probe& probe) {
      return tells(probe) && field_.unbounded(index(probe.site));
    });
  }

  void settle(std::span<const Reading> readings) {
    for (const auto& [probe, value] : readings) {
      if (probe.attribute != field_.attribute() || probe.sum != nullptr) {
        continue;
      }
      std::uint8_t& tries = tries_[index(probe.site)];
      if (value && probe.noise.exact()) {
        tries = 0;
      } else if (!value && tries > 0) {
        --tries;
      }
    }
  }

  TrackedField field_;
  std::unique_ptr<DesignRule> rule_;
  /// How many more readings of a site may show nothing before it is given up. It is 0 after an
  /// exact one: a model may assume noise, but the site would show the same again.
  std::vector<std::uint8_t> tries_;
  bool started_ = false;
};

/// The state before any move. The first mission to need it works it out for all.
class RuleOrigin {
 public:
  RuleOrigin(Problem problem, Attribute attribute, std::unique_ptr<DesignRule> rule)
      : problem_(std::move(problem)), attribute_(attribute), rule_(std::move(rule)) {}

  const RuleState& state() {
    std::call_once(once_, [&] { state_.emplace(problem_, attribute_, *rule_); });
    return *state_;
  }

 private:
  Problem problem_;
  Attribute attribute_;
  std::unique_ptr<DesignRule> rule_;
  std::once_flag once_;
  std::optional<RuleState> state_;
};

/// The awaited readings at their means, so that they change only the covariance.
std::vector<Reading> awaited_at_their_means(const Situation& situation) {
  const Belief& belief = situation.belief;
  std::vector<Reading> readings;
  for (const Probe& probe : situation.awaited) {
    if (belief.domain()->type(probe.attribute) == ValueType::real && probe.sum == nullptr) {
      readings.push_back({probe, belief.gaussian()->means(probe.attribute)[index(probe.site)]});
    }
  }
  return readings;
}

/// Scores within a billionth of the best tie with it, and the lowest place wins.
std::optional<Place> best_scored_place(std::span<const Move> moves,
                                       std::span<const double> scores) {
  const double best = std::ranges::max(scores);
  if (best == -std::numeric_limits<double>::infinity()) {
    return std::nullopt;
  }
  const double enough = std::isinf(best) ? best : best - 1e-9 * std::abs(best);
  std::optional<Place> lowest;
  for (std::size_t at = 0; at < moves.size(); ++at) {
    if (scores[at] >= enough && (!lowest || moves[at].to < *lowest)) {
      lowest = moves[at].to;
    }
  }
  return lowest;
}

class RulePlanner final : public Planner {
 public:
  explicit RulePlanner(std::shared_ptr<RuleOrigin> origin) : origin_(std::move(origin)) {}

  Decision decide(const Situation& situation, Key /*key*/) override {
    if (!state_) {
      state_.emplace(origin_->state());
    }
    if (seen_ < situation.readings.size()) {
      state_->advance(situation.belief, situation.readings.subspan(seen_));
      seen_ = situation.readings.size();
    }
    const std::vector<Reading> awaited = awaited_at_their_means(situation);
    if (awaited.empty()) {
      return choose(*state_, situation);
    }
    RuleState ahead = *state_;
    ahead.advance(*situation.belief.given(awaited), awaited);
    return choose(ahead, situation);
  }

 private:
  Decision choose(RuleState& state, const Situation& situation) {
    const Arena::Scope scope(arena_);
    const std::span<const Move> moves = situation.vehicle.moves(situation.state, arena_);
    if (const std::optional<Place> best = best_scored_place(moves, state.scores(moves))) {
      return {.route = {*best}};
    }
    return towards_news(state, situation);
  }

  /// The first of the fewest moves that lead to a reading which tells something, if there is one.
  Decision towards_news(const RuleState& state, const Situation& situation) {
    std::deque<std::pair<VehicleState, std::optional<Place>>> open{{situation.state, {}}};
    std::unordered_set reached{situation.state.place};
    for (; !open.empty(); open.pop_front()) {
      const auto [from, first] = open.front();
      const Arena::Scope scope(arena_);
      for (const Move& move : situation.vehicle.moves(from, arena_)) {
        if (state.tells(move)) {
          return {.route = {first.value_or(move.to)}};
        }
        if (reached.insert(move.to).second) {
          open.emplace_back(from.after(move), first.value_or(move.to));
        }
      }
    }
    return {};
  }

  std::shared_ptr<RuleOrigin> origin_;
  std::optional<RuleState> state_;
  std::size_t seen_ = 0;
  Arena arena_;
};

std::vector<Attribute> attributes_for_rule(const Options& options, const Problem& problem) {
  const Domain& domain = *problem.prior->domain();
  const Domain& sensed = *problem.scenario->domain;
  std::vector<Attribute> attributes;
  for (std::uint32_t at = 0; at < sensed.attributes.size(); ++at) {
    if (domain.type(Attribute{at}) == ValueType::real) {
      attributes.push_back(Attribute{at});
    }
  }
  if (options.has("attribute")) {
    const Attribute named{
        sensed.attributes.index(options.text("attribute"), options.where("attribute"))};
    if (std::ranges::count(attributes, named) == 0) {
      options.fail("attribute", "this planner needs an attribute that is real, not binary");
    }
    return {named};
  }
  return attributes;
}

}  // namespace

void RuleSetting::need(std::string_view what) const {
  options.fail("attribute", fmt::format("this planner needs {}", what));
}

void RuleSetting::need_at_most(std::size_t sites) const {
  if (const std::size_t found = prior.domain()->sites.size(); found > sites) {
    need(
        fmt::format("at most {} sites with this model, and there are {}; sigma-optimal takes any "
                    "number",
                    sites, found));
  }
}

PlannerKind rule_planner(RuleKind kind) {
  kind.options.push_back(
      {.name = "attribute", .help = "the real attribute to learn about, if there are several"});
  return {.name = std::move(kind.name),
          .help = std::move(kind.help),
          .options = std::move(kind.options),
          .make = [make = std::move(kind.make)](const Options& options,
                                                const Problem& problem) -> PlannerFactory {
            const std::vector<Attribute> attributes = attributes_for_rule(options, problem);
            const RuleSetting setting{options, *problem.prior, attributes};
            if (problem.prior->gaussian() == nullptr || attributes.empty()) {
              setting.need(
                  "a Gaussian model of a real attribute, such as graph-field, or acygp with every "
                  "number given");
            }
            return [origin = std::make_shared<RuleOrigin>(problem, attributes[0], make(setting))] {
              return std::make_unique<RulePlanner>(origin);
            };
          }};
}

}  // namespace sonde
