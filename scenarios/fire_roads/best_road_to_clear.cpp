#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "sonde/core/lanes.h"
#include "sonde/scenarios/fire_roads/flood.h"
#include "sonde/scenarios/fire_roads/functions.h"

namespace sonde {
namespace {

/// Solves 512 worlds at once. A count is held a binary digit to a Lanes, lowest digit first.
class Block {
 public:
  Block(const RoadNetwork& network, const RoadLinks& links, std::span<const Lanes> open,
        Arena& arena)
      : network_(network),
        links_(links),
        open_(open),
        arena_(arena),
        digits_(static_cast<std::size_t>(std::bit_width(network.junctions))),
        flood_(links, arena),
        safe_(links, arena),
        measured_(arena.filled(network.junctions, Lanes{})),
        sizes_(arena.filled(network.junctions * digits_, Lanes{})),
        best_(arena.take<Lanes>(network.roads.size())) {}

  /// Calls `choose(road, worlds)` for the worlds in which each road is the answer.
  template <class Choose>
  void solve(std::uint32_t base, Choose&& choose) {
    find_candidates(base);
    keep_largest_gains();

    // Walk out from the base a road at a time. The first candidate met wins.
    const std::span<Lanes> reached = arena_.filled(network_.junctions, Lanes{});
    std::span<Step> steps = arena_.take<Step>(2 * network_.roads.size());
    std::span<Step> next = arena_.take<Step>(2 * network_.roads.size());
    const std::span<Lanes> arriving = arena_.filled(network_.junctions, Lanes{});
    Lanes undecided = ~Lanes{};
    std::size_t count = leave(base, steps, 0);
    const std::span<Lanes> front = arena_.take<Lanes>(network_.junctions);
    front[base] = reached[base] = undecided;
    while (count > 0) {
      const std::span<Step> layer = steps.first(count);
      std::ranges::sort(layer, std::greater{}, &Step::road);
      for (const Step& step : layer) {
        if (const Lanes won = front[step.from] & best_[step.road] & undecided) {
          choose(step.road, won);
          undecided &= ~won;
        }
        arriving[step.to] |= front[step.from] & open_[step.road];
      }
      count = 0;
      for (const Step& step : layer) {
        if (const Lanes fresh =
                std::exchange(arriving[step.to], {}) & ~reached[step.to] & undecided) {
          front[step.to] = fresh;
          reached[step.to] |= fresh;
          count = leave(step.to, next, count);
        }
      }
      std::swap(steps, next);
    }
  }

 private:
  struct Step {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t road;
  };

  std::size_t leave(std::uint32_t junction, std::span<Step> steps, std::size_t count) const {
    for (const RoadLink& link : links_[junction]) {
      steps[count++] = {junction, link.junction, link.road};
    }
    return count;
  }

  void spread(Flood<Lanes>& flood) const {
    flood.spread([this](std::size_t road) { return open_[road]; });
  }

  void find_candidates(std::uint32_t base) {
    flood_.pour(base, ~Lanes{});
    spread(flood_);
    for (std::size_t road = 0; road < best_.size(); ++road) {
      const auto [from, to] = network_.roads[road];
      best_[road] = ~open_[road] & (flood_.reached(index(from)) | flood_.reached(index(to)));
    }
    flood_.drain();
  }

  /// Clearing a road rescues the junctions around one end, if only the other end has a way out.
  void keep_largest_gains() {
    for (const Place exit : network_.exits) {
      safe_.pour(static_cast<std::uint32_t>(exit), ~Lanes{});
    }
    spread(safe_);

    const std::span<Lanes> gains = arena_.filled(best_.size() * digits_, Lanes{});
    for (std::size_t road = 0; road < best_.size(); ++road) {
      const auto [from, to] = network_.roads[road];
      for (const auto& [out, trapped] : {std::pair{from, to}, std::pair{to, from}}) {
        if (const Lanes rescues =
                best_[road] & safe_.reached(index(out)) & ~safe_.reached(index(trapped))) {
          const std::span<const Lanes> size = size_around(trapped, rescues);
          for (std::size_t digit = 0; digit < digits_; ++digit) {
            gains[digit * best_.size() + road] |= size[digit] & rescues;
          }
        }
      }
    }

    for (std::size_t digit = digits_; digit-- > 0;) {
      const std::span<const Lanes> has = gains.subspan(digit * best_.size(), best_.size());
      Lanes some{};
      for (std::size_t road = 0; road < best_.size(); ++road) {
        some |= best_[road] & has[road];
      }
      for (std::size_t road = 0; road < best_.size(); ++road) {
        best_[road] &= has[road] | ~some;
      }
    }
  }

  /// How many junctions open roads join to this one, itself included. Valid in `worlds`.
  std::span<const Lanes> size_around(Place junction, const Lanes& worlds) {
    if (const Lanes unmeasured = worlds & ~measured_[index(junction)]) {
      const Arena::Scope scope(arena_);
      flood_.pour(static_cast<std::uint32_t>(junction), unmeasured);
      spread(flood_);
      const std::span<Lanes> size = arena_.filled(digits_, Lanes{});
      for (const std::uint32_t member : flood_.wet()) {
        Lanes carry = flood_.reached(member);
        for (Lanes& digit : size) {
          digit ^= carry;
          carry &= ~digit;
        }
      }
      for (const std::uint32_t member : flood_.wet()) {
        const Lanes reached = flood_.reached(member);
        measured_[member] |= reached;
        for (std::size_t digit = 0; digit < digits_; ++digit) {
          sizes_[member * digits_ + digit] |= size[digit] & reached;
        }
      }
      flood_.drain();
    }
    return sizes_.subspan(index(junction) * digits_, digits_);
  }

  const RoadNetwork& network_;
  const RoadLinks& links_;
  std::span<const Lanes> open_;
  Arena& arena_;
  std::size_t digits_;
  Flood<Lanes> flood_;
  Flood<Lanes> safe_;          ///< Reaches the junctions that have a way out.
  std::span<Lanes> measured_;  ///< By junction: the worlds in which `sizes_` is filled in.
  std::span<Lanes> sizes_;
  std::span<Lanes> best_;  ///< By road: the worlds in which it is still a candidate.
};

class BestRoadToClear final : public QueryFunction {
 public:
  BestRoadToClear(const RoadNetwork& network, Place base, const Names& road_ids)
      : network_(network), links_(links_of(network)), base_(static_cast<std::uint32_t>(base)) {
    type_.labels.assign(road_ids.all().begin(), road_ids.all().end());
    type_.labels.emplace_back("none");
  }

  [[nodiscard]] const AnswerType& type() const override { return type_; }
  [[nodiscard]] bool uses_visited() const override { return false; }

  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> /*visited*/,
                                 Arena& arena) const override {
    const std::size_t roads = network_.roads.size();
    const std::size_t blocks = blocks_for(bank.size());
    const auto none = static_cast<std::int32_t>(roads);
    const std::span<std::int32_t> labels = arena.filled(blocks * Lanes::size, none);
    for (std::size_t block = 0; block < blocks; ++block) {
      const Arena::Scope scope(arena);
      const std::span<Lanes> open = arena.take<Lanes>(roads);
      for (std::uint32_t road = 0; road < roads; ++road) {
        open[road] = ~Lanes::load(bank.bits(blocked, Site{road}), block);
      }
      Block(network_, links_, open, arena).solve(base_, [&](std::uint32_t road, const Lanes& won) {
        for_each_bit(won.word, [&](std::size_t world) {
          labels[block * Lanes::size + world] = static_cast<std::int32_t>(road);
        });
      });
    }
    return only(Labels(labels.first(bank.size())), arena);
  }

 private:
  AnswerType type_{.kind = AnswerType::Kind::label};
  RoadNetwork network_;
  RoadLinks links_;
  std::uint32_t base_;
};

}  // namespace

std::shared_ptr<const QueryFunction> best_road_to_clear(const RoadNetwork& network, Place base,
                                                        const Names& road_ids) {
  return std::make_shared<BestRoadToClear>(network, base, road_ids);
}

}  // namespace sonde
