#include "sonde/planners/adaptive/move_graph.h"

#include <algorithm>

#include "sonde/sim/mission/walk_moves.h"

namespace sonde {

MoveGraph::MoveGraph(const Problem& problem)
    : sites_(problem.prior->domain()->sites.size()),
      sources_(problem.scenario->places.size()),
      first_at_(sites_ * problem.prior->domain()->attributes.size(), none) {
  // Past this, places count as far. So many moves mean that most things are one move away.
  constexpr std::size_t most_arcs = 2'000'000;
  std::size_t arcs = 0;
  const Vehicle& vehicle = problem.scenario->vehicle->unrationed();
  const std::size_t returns = vehicle.steady() ? 0 : 20'000;
  const std::vector<VehicleState> reached = walk_moves(
      vehicle, problem.scenario->start, places(),
      [&](Place from, const Move& move) {
        const bool listed = ++arcs <= most_arcs;
        if (listed) {
          add_source(move.to, from);
        }
        for (const Probe& probe : move.probes) {
          const std::uint32_t at = add(probe);
          if (const Arc arc{from, move.to};
              listed && (returns == 0 || std::ranges::count(readers_[at], arc) == 0)) {
            readers_[at].push_back(arc);
          }
        }
        return true;
      },
      returns);
  depth_ = reached.front().moves_left - reached.back().moves_left;
}

void MoveGraph::add_source(Place to, Place from) {
  std::vector<SomePlaces>& sources = sources_[index(to)];
  const std::size_t word = index(from) / word_bits;
  auto some = std::ranges::find(sources, word, &SomePlaces::word);
  if (some == sources.end()) {
    some = sources.insert(some, {word});
  }
  some->flags |= Word{1} << (index(from) % word_bits);
}

std::uint32_t MoveGraph::add(const Probe& probe) {
  if (const std::uint32_t at = number(probe); at < probes_.size() && probes_[at] == probe) {
    return at;
  }
  std::uint32_t& first = first_at_[index(probe.attribute) * sites_ + index(probe.site)];
  next_.push_back(first);
  probes_.push_back(probe);
  readers_.emplace_back();
  return first = static_cast<std::uint32_t>(probes_.size() - 1);
}

void MoveGraph::spread_back(std::span<std::uint8_t> hops, Arena& arena) const {
  const Arena::Scope scope(arena);
  const std::span<Word> met = arena.filled(words_for(hops.size()), Word{0});
  const std::span<Word> front = arena.take<Word>(met.size());
  for (std::uint8_t level = std::ranges::min(hops); level < far;) {
    pack_bits(hops.size(), front,
              [&, counts = hops.data()](std::size_t place) { return counts[place] == level; });
    const std::span<Word> next = arena.filled(met.size(), Word{0});
    for_each_bit(front, [&](std::size_t place) {
      for (const auto& [word, flags] : sources_[place]) {
        next[word] |= flags;
      }
    });
    for (std::size_t word = 0; word < met.size(); ++word) {
      met[word] |= front[word];
      next[word] &= ~met[word];
    }
    for_each_bit(next, [&](std::size_t place) { hops[place] = level + 1; });

    std::uint8_t higher = far;
    for (const std::uint8_t count : hops) {
      higher = std::min(higher, count > level ? count : far);
    }
    level = higher;
  }
}

}  // namespace sonde
