#include "sonde/planners/adaptive/guide.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "sonde/sim/mission/walk_moves.h"

namespace sonde {
namespace {

constexpr std::size_t most_toured = 3;  // Further leads count only for a move that finishes them.
constexpr float sum_share = 0.2F;
constexpr float repeat_discount = 0.5F;

/// The useful probes within reach, nearest first.
std::vector<Probe> candidates_of(const Vehicle& vehicle, const MoveGraph& graph,
                                 const RouteDraft& draft) {
  std::vector<Probe> candidates;
  std::vector<bool> met(graph.probes().size());
  std::size_t unmet = met.size();
  met.push_back(true);  // For those that the graph lacks.
  const auto meet = [&](std::span<const Probe> probes) {
    for (const Probe& probe : probes) {
      if (auto was_met = met[graph.number(probe)]; !was_met) {
        was_met = true;
        --unmet;
        if (draft.useful(probe)) {
          candidates.push_back(probe);
        }
      }
    }
    return unmet > 0;
  };
  walk_moves(vehicle, draft.state(), graph.places(),
             [&](Place /*from*/, const Move& move) { return meet(move.probes); });
  if (!vehicle.steady()) {
    meet(graph.probes());  // Any may open later.
  }
  return candidates;
}

}  // namespace

Guide::Guide(const Situation& situation, const MoveGraph& graph, Evaluator& evaluator,
             const RouteDraft& draft)
    : graph_(graph),
      tours_(graph),
      evaluator_(evaluator),
      draft_(draft),
      direct_(graph.probes().size() + 1) {
  const std::vector<Probe> candidates = candidates_of(situation.vehicle, graph, draft);
  if (std::ranges::all_of(candidates,
                          [&](const Probe& probe) { return evaluator.splits(probe); }) &&
      !candidates.empty()) {
    weighed_ = true;
    std::ranges::copy(evaluator.find_leads(candidates, draft.state().moves_left),
                      std::back_inserter(leads_));
  } else {
    for (std::uint32_t at = 0; at < candidates.size(); ++at) {
      leads_.push_back({.probes = {at}, .repeats = !candidates[at].noise.exact()});
    }
  }
  for (Lead& lead : leads_) {
    longest_ = std::max(longest_, lead.probes.size());
    for (std::uint32_t& probe : lead.probes) {
      probe = graph.number(candidates[probe]);
    }
  }
}

std::span<std::uint32_t> Guide::unread(const Lead& lead, std::span<std::uint32_t> out) const {
  std::size_t count = 0;
  for (const std::uint32_t probe : lead.probes) {
    out[count] = probe;
    count += draft_.unread(graph_.probes()[probe]) ? 1 : 0;
  }
  return out.first(count);
}

/// Those that are unfinished and could still be finished. A last move must take the probe itself.
std::span<const std::uint32_t> Guide::open_leads(Arena& arena) const {
  const std::span<std::uint32_t> open = arena.take<std::uint32_t>(leads_.size());
  const std::span<std::uint32_t> buffer = arena.take<std::uint32_t>(longest_);
  const std::uint32_t moves_left = draft_.state().moves_left;
  std::size_t count = 0;
  for (std::uint32_t at = 0; at < leads_.size(); ++at) {
    const Lead& lead = leads_[at];
    const std::span<const std::uint32_t> left =
        can_repeat(lead) ? std::span(lead.probes)
                         : std::span<const std::uint32_t>(unread(lead, buffer));
    open[count] = at;
    count += !left.empty() && left.size() <= moves_left && (moves_left > 1 || direct_[left[0]] > 0)
                 ? 1
                 : 0;
  }
  return open.first(count);
}

std::span<const Guide::Prospect> Guide::prospects(const Outlook& outlook,
                                                  std::span<const Probe> unseen,
                                                  std::span<const Move> moves, Budget* budget,
                                                  Arena& arena) {
  std::span<Prospect> prospects = arena.take<Prospect>(leads_.size());
  const Arena::Scope scope(arena);
  const bool marks = !weighed_ || draft_.state().moves_left == 1;
  mark_direct(moves.first(marks ? moves.size() : 0), 1);
  const std::span<const std::uint32_t> open = open_leads(arena);
  prospects = prospects.first(open.size());
  const std::span<float> worths = arena.filled(open.size(), 0.0F);
  if (weighed_) {
    evaluator_.weigh_leads(outlook, open, worths);
  }
  std::ranges::transform(open, worths, prospects.begin(), [](std::uint32_t lead, float worth) {
    return Prospect{lead, worth};
  });
  if (!weighed_) {
    find_gains(outlook, unseen, prospects, budget);
  }
  mark_direct(moves.first(marks ? moves.size() : 0), 0);

  const auto worthless =
      std::ranges::remove_if(prospects, [](const Prospect& one) { return one.worth <= 0; });
  prospects = prospects.first(open.size() - worthless.size());
  std::ranges::sort(prospects, std::greater{}, &Prospect::worth);
  return prospects;
}

// Gains mostly shrink as more is read, so one that is up to date and still leads cannot be beaten.
void Guide::find_gains(const Outlook& outlook, std::span<const Probe> unseen,
                       std::span<Prospect> open, Budget* budget) {
  constexpr std::size_t most_updates = 12;
  std::vector<Probe> planned(unseen.begin(), unseen.end());
  planned.emplace_back();
  const auto probe_of = [&](const Prospect& prospect) {
    return leads_[prospect.lead].probes.front();
  };
  const auto gain = [&](const Prospect& prospect) {
    planned.back() = graph_.probes()[probe_of(prospect)];
    return static_cast<float>(evaluator_.score(outlook, planned) -
                              evaluator_.score(outlook, unseen));
  };
  // However few the rollouts, the moves at hand are compared as a greedy planner would.
  std::size_t spare = 64;
  const auto affords = [&](const Prospect& prospect) {
    return budget->spend() ||
           (direct_[probe_of(prospect)] > 0 && !budget->overdue() && spare-- > 0);
  };
  if (first_gains_.empty()) {
    // If the budget cannot cover them all, those in reach of a move come first, in no set order.
    first_gains_.resize(leads_.size());
    std::ranges::sort(open, std::greater{}, [&](const Prospect& prospect) {
      return std::pair(direct_[probe_of(prospect)],
                       scramble(prospect.lead + draft_.state().hash()));
    });
    for (auto prospect = open.begin(); prospect != open.end() && affords(*prospect); ++prospect) {
      prospect->worth = first_gains_[prospect->lead] = gain(*prospect);
    }
    return;
  }

  for (Prospect& prospect : open) {
    prospect.worth = first_gains_[prospect.lead];
  }
  std::ranges::sort(open, std::greater{}, &Prospect::worth);
  float best = 0;
  std::size_t updates = budget != nullptr ? 0 : most_updates;
  for (Prospect& prospect : open) {
    if (direct_[probe_of(prospect)] > 0 && prospect.worth > best && updates++ < most_updates &&
        affords(prospect)) {
      best = std::max(best, prospect.worth = gain(prospect));
    }
  }
  for (Prospect& prospect : open) {
    prospect.worth = best > 0 && prospect.worth > best ? 0.9F * best : prospect.worth;
  }
}

void Guide::mark_direct(std::span<const Move> moves, float mark) {
  for (const Move& move : moves) {
    for (const Probe& probe : move.probes) {
      direct_[graph_.number(probe)] = mark;
    }
  }
}

bool Guide::can_repeat(const Lead& lead) const {
  return lead.repeats && draft_.useful(graph_.probes()[lead.probes.front()]);
}

// A move gets the most that any one lead promises it, and a little of the sum.
void Guide::rate(std::span<const Prospect> prospects, std::span<const Move> moves,
                 std::span<float> out, Arena& arena) {
  const Arena::Scope scope(arena);
  const std::span<std::uint32_t> buffer = arena.take<std::uint32_t>(longest_);
  const std::span<float> sums = arena.filled(moves.size(), 0.0F);
  std::ranges::fill(out, 0);
  const VehicleState& state = draft_.state();
  std::size_t toured = state.moves_left > 1 ? 0 : most_toured;
  for (const auto& [at, worth] : prospects) {
    const std::span<const std::uint32_t> left = unread(leads_[at], buffer);
    if (left.size() == 1) {
      direct_[left.front()] += worth;
    } else if (left.empty() && can_repeat(leads_[at])) {
      direct_[leads_[at].probes.front()] += repeat_discount * worth;
    }
    if (!left.empty() && toured < most_toured &&
        tours_.hops(left)[index(state.place)] <= state.moves_left) {
      ++toured;
      rate_tour(left, worth, moves, out, sums, arena);
    }
  }
  for (std::size_t i = 0; i < moves.size(); ++i) {
    float direct = 0;
    for (const Probe& probe : moves[i].probes) {
      direct += direct_[graph_.number(probe)];
    }
    out[i] = (1 - sum_share) * std::max(out[i], direct) + sum_share * (sums[i] + direct);
  }
  for (const Prospect& prospect : prospects) {
    for (const std::uint32_t probe : leads_[prospect.lead].probes) {
      direct_[probe] = 0;
    }
  }
}

/// Rates each move by how nearly it follows the shortest tour of the probes `left`.
void Guide::rate_tour(std::span<const std::uint32_t> left, float worth, std::span<const Move> moves,
                      std::span<float> best, std::span<float> sums, Arena& arena) {
  static constexpr std::array<float, 4> by_detour{1, 0.3F, 0.09F, 0};
  const std::span<std::uint32_t> rest = arena.take<std::uint32_t>(left.size());
  const MoveGraph::Hops hops = tours_.hops(left);
  const int shortest = hops[index(draft_.state().place)];
  const auto moves_left = static_cast<int>(draft_.state().moves_left);
  const float rate = worth / static_cast<float>(2 * shortest - 1);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    int total = 1 + hops[index(moves[i].to)];
    for (const Probe& probe : moves[i].probes) {
      const auto end = std::ranges::remove_copy(left, rest.begin(), graph_.number(probe)).out;
      if (const std::span<const std::uint32_t> then(rest.begin(), end); then.size() < left.size()) {
        // A move that finishes the lead is rewarded directly.
        total = then.empty() ? moves_left + 1 : 1 + tours_.hops(then)[index(moves[i].to)];
      }
    }
    const float promise =
        total > moves_left ? 0 : rate * by_detour[std::clamp(total - shortest, 0, 3)];
    best[i] = std::max(best[i], promise);
    sums[i] += promise;
  }
}

}  // namespace sonde
