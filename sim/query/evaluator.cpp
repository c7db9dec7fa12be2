#include "sonde/sim/query/evaluator.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <tuple>

#include "sonde/core/lanes.h"
#include "sonde/sim/query/joined_probes.h"
#include "sonde/sim/query/plain_value.h"

namespace sonde {
namespace {

constexpr std::size_t most_kept = std::size_t{1} << 20;

double ceiling_of(const Query& query) {
  const Objective& objective = query.objective;
  const bool is_chance =
      objective.top ||
      (objective.kind == Objective::Kind::probability && query.spread == Spread::few) ||
      (objective.kind == Objective::Kind::value &&
       query.of->type().kind == AnswerType::Kind::boolean);
  return is_chance ? 1 : std::numeric_limits<double>::infinity();
}

/// The chances of scoring more than `score`, and of scoring the same.
std::pair<double, double> chances_against(std::span<const Outcome> outcomes, double score) {
  double more = 0;
  double same = 0;
  for (const Outcome& outcome : outcomes) {
    if (std::abs(outcome.score - score) <= 1e-9 * std::abs(score) + 1e-12) {
      same += outcome.chance;
    } else if (outcome.score > score) {
      more += outcome.chance;
    }
  }
  return {more, same};
}

}  // namespace

BestShare::BestShare(std::span<Outcome> outcomes, double share) {
  std::ranges::sort(outcomes, std::greater{}, &Outcome::score);
  double left = share;
  for (auto outcome = outcomes.begin(); outcome != outcomes.end() && left > 1e-12; ++outcome) {
    mean += std::min(left, outcome->chance) / share * outcome->score;
    lowest = outcome->score;
    left -= outcome->chance;
  }
}

Evaluator::Evaluator(const Belief& belief, const Query& query, std::span<const Reading> readings,
                     const Sampling& sampling, Key key, std::span<const Probe> awaited)
    : footing_{belief.shared_from_this(), query, sites_read(readings), sampling, key},
      forecaster_(make_forecaster(footing_)),
      held_(forecaster_->held()),
      ceiling_(ceiling_of(query)),
      awaited_(awaited.begin(), awaited.end()) {}

double Evaluator::score(const Outlook& outlook, std::span<const Probe> planned) {
  std::uint64_t key = outlook.hash;
  for (const Probe& probe : planned) {
    key += hash(probe);
  }
  if (const double* known = scores_.find(key)) {
    return *known;
  }
  const Arena::Scope scope(scratch_);
  double score = 0;
  if (const double share = footing_.query.objective.best_share; share < 1) {
    score = BestShare(outcomes(outlook, planned, scratch_), share).mean;
  } else if (!outlook.worlds) {
    score =
        forecaster_->mean(given(outlook).seen, with_awaited(outlook, planned, scratch_), scratch_);
  } else {
    score = held_->mean_given(given(outlook), with_awaited(outlook, planned, scratch_), scratch_);
  }
  if (scores_.size() < most_kept) {
    scores_[key] = score;
  }
  return score;
}

double Evaluator::score_on(Window window, std::span<const Probe> planned) {
  const Arena::Scope scope(scratch_);
  return BestShare(forecaster_->outcomes_on(window, with_awaited(Outlook::now, planned, scratch_),
                                            scratch_),
                   footing_.query.objective.best_share)
      .mean;
}

std::span<Outcome> Evaluator::outcomes(const Outlook& outlook, std::span<const Probe> planned,
                                       Arena& arena) {
  planned = with_awaited(outlook, planned, arena);
  return !outlook.worlds ? forecaster_->outcomes(given(outlook).seen, planned, arena)
                         : held_->outcomes_given(given(outlook), planned, arena);
}

std::span<const Branch> Evaluator::branches(const Outlook& outlook, const Probe& probe,
                                            Arena& arena) {
  for (const Outlook* at = &outlook; at->before != nullptr; at = at->before) {
    const Probe& earlier = at->reading.probe;
    if (earlier.site == probe.site && earlier.attribute == probe.attribute &&
        earlier.noise.exact()) {
      return arena.filled(1, Branch{outlook, 1});
    }
  }
  if (splits(probe) && (outlook.before == nullptr || outlook.worlds)) {
    return split(outlook, probe, arena);
  }

  const std::uint64_t key = outlook.hash + hash(probe);
  const std::span<const Showing>* known = showings_.find(key);
  const std::span<const Showing> showings =
      known != nullptr ? *known : forecaster_->showings(given(outlook).seen, probe, arena);
  if (known == nullptr && showings_.size() < most_kept) {
    showings_[key] = lasting_.copy(showings);
  }
  const std::span<Branch> branches = arena.take<Branch>(showings.size());
  std::ranges::transform(showings, branches.begin(), [&](const Showing& showing) {
    return Branch{{&outlook, {probe, showing.shown}, outlook.hash + hash(probe, showing.shown)},
                  showing.chance};
  });
  return branches;
}

std::span<const Branch> Evaluator::split(const Outlook& outlook, const Probe& probe,
                                         Arena& arena) const {
  const Portion& worlds = outlook.worlds ? outlook.worlds : held_->everyone();
  const Bits column = held_->bank().bits(probe.attribute, probe.site);
  const double flip = probe.noise.flip;
  // Each side is summed apart, so that rounding cannot leave a chance where no world is.
  const double ones = worlds.mass_in(column);
  const double zeros = worlds.mass_outside(column, arena);
  const auto chance_of = [&](double agree, double differ) {
    return ((1 - flip) * agree + flip * differ) / (ones + zeros);
  };
  constexpr double negligible = 1e-20;
  const std::span<Branch> branches = arena.take<Branch>(2);
  std::size_t found = 0;
  for (const auto& [value, chance] :
       {std::pair(0.0, chance_of(zeros, ones)), std::pair(1.0, chance_of(ones, zeros))}) {
    if (chance > negligible) {
      branches[found++] = {
          {&outlook,
           {probe, value},
           outlook.hash + hash(probe, value),
           worlds.showing(column, value != 0, flip, chance, held_->bank().size(), arena)},
          chance};
    }
  }
  return branches.first(found);
}

double Evaluator::support(const Outlook& outlook) const {
  if (held_ == nullptr || !held_->sampled()) {
    return std::numeric_limits<double>::infinity();
  }
  const Portion& worlds = outlook.worlds ? outlook.worlds : held_->everyone();
  return worlds.mass * worlds.mass / worlds.squares();
}

std::span<const Lead> Evaluator::find_leads(std::span<const Probe> candidates,
                                            std::size_t longest) {
  const Query& query = footing_.query;
  const bool seeks =
      query.of && query.of->uses_visited() && query.objective.kind == Objective::Kind::value;
  leads_ = seeks ? visit_leads(footing_, *held_, candidates, longest)
                 : reading_leads(footing_, *held_, candidates);
  return leads_->all();
}

void Evaluator::weigh_leads(const Outlook& outlook, std::span<const std::uint32_t> chosen,
                            std::span<float> worths) {
  // A few hundred drawn worlds are enough to go by.
  constexpr double enough = 256;
  Portion worlds = outlook.worlds ? outlook.worlds : held_->everyone();
  if (worlds.weights.empty() && worlds.mass > 2 * enough) {
    const auto words =
        static_cast<std::size_t>(static_cast<double>(worlds.members.size()) * enough / worlds.mass);
    worlds.members = worlds.members.first(
        std::min(worlds.members.size(), (words / Lanes::words + 1) * Lanes::words));
    worlds.mass = worlds.mass_in(worlds.members);
  }
  leads_->weigh(worlds, chosen, worths, scratch_);
}

bool Evaluator::readings_never_hurt() const {
  const auto& [of, objective] = std::tie(footing_.query.of, footing_.query.objective);
  return !of || !of->uses_visited() || (is_plain_value(objective) && of->visits_never_lower());
}

double Evaluator::share_left(std::span<const Probe> planned, std::span<const Reading> seen) {
  const double share = footing_.query.objective.best_share;
  if (share == 1) {
    return 1;
  }
  std::vector<Probe> rest(planned.begin(), planned.end());
  seen_.clear();
  for (const Reading& reading : seen) {
    if (const auto probe = std::ranges::find(rest, reading.probe); probe != rest.end()) {
      rest.erase(probe);
      if (reading.value) {
        seen_.push_back(reading);
      }
    }
  }
  const Arena::Scope scope(scratch_);
  const std::span<Outcome> before = forecaster_->outcomes({}, planned, scratch_);
  const std::span<Outcome> after = forecaster_->outcomes(seen_, rest, scratch_);
  if (after.empty()) {
    return share;
  }
  // Outcomes that tie at the edge of the share are all in it by the same fraction.
  const double edge = BestShare(before, share).lowest;
  const auto [more, same] = chances_against(before, edge);
  const auto [more_after, same_after] = chances_against(after, edge);
  const double left = more_after + same_after * std::clamp((share - more) / same, 0.0, 1.0);
  return left < 1e-9 ? 0 : left > 1 - 1e-9 ? 1 : left;
}

// A forecaster takes no exact probe twice.
std::span<const Probe> Evaluator::with_awaited(const Outlook& outlook,
                                               std::span<const Probe> planned, Arena& arena) const {
  return awaited_.empty() ? planned : joined_probes(outlook, planned, awaited_, {}, arena);
}

Given Evaluator::given(const Outlook& outlook) {
  seen_.clear();
  for (const Outlook* at = &outlook; at->before != nullptr; at = at->before) {
    seen_.push_back(at->reading);
  }
  if (!outlook.worlds) {
    // Rounding must not depend on which order was met first.
    std::ranges::sort(seen_, {}, [](const Reading& reading) {
      return std::tuple(reading.probe.site, reading.probe.attribute, *reading.value);
    });
  }
  return {seen_, outlook.worlds};
}

}  // namespace sonde
