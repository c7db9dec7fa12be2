#include <algorithm>

#include "sonde/core/lanes.h"
#include "sonde/scenarios/fire_roads/flood.h"
#include "sonde/scenarios/fire_roads/functions.h"

namespace sonde {
namespace {

class EscapeConfirmed final : public QueryFunction {
 public:
  EscapeConfirmed(const RoadNetwork& network, Place from, std::span<const Site> known)
      : links_(links_of(network)),
        exits_(network.exits),
        from_(static_cast<std::uint32_t>(from)),
        known_(words_for(network.roads.size())),
        roads_(network.roads.size()) {
    for (const Site site : known) {
      set_bit(known_, index(site));
    }
  }

  [[nodiscard]] const AnswerType& type() const override { return type_; }
  [[nodiscard]] bool uses_visited() const override { return true; }
  [[nodiscard]] bool visits_never_lower() const override { return true; }
  [[nodiscard]] bool heeds_visit(Site site) const override { return !bit(known_, index(site)); }

  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> visited,
                                 Arena& arena) const override {
    const std::span<Word> escaped = arena.filled(words_for(bank.size()), Word{0});
    const Answers answers = only(Bits(escaped), arena);
    const Arena::Scope scope(arena);
    const std::span<Word> checked = arena.copy<Word>(known_);
    for (const Site site : visited) {
      set_bit(checked, index(site));
    }

    // Most routes would confirm nothing even if every road were open, and need no world at all.
    Flood<Word> at_best(links_, arena);
    if (escapes(at_best, [&](std::size_t road) { return Word{bit(checked, road)}; }) == 0) {
      return answers;
    }

    const std::span<Bits> columns = arena.take<Bits>(roads_);
    for (const std::uint32_t junction : at_best.wet()) {
      for (const RoadLink& link : links_[junction]) {
        columns[link.road] = bit(checked, link.road) ? bank.bits(blocked, Site{link.road}) : Bits();
      }
    }
    if (escaped.size() == 1) {
      at_best.drain();
      escaped[0] = escapes(
          at_best, [&](std::size_t road) { return columns[road].empty() ? 0 : ~columns[road][0]; });
      return answers;
    }
    Flood<Lanes> flood(links_, arena);
    for (std::size_t block = 0; block < blocks_for(bank.size()); ++block) {
      escapes(flood, [&](std::size_t road) {
        return columns[road].empty() ? Lanes{} : ~Lanes::load(columns[road], block);
      }).store(escaped, block);
      flood.drain();
    }
    return answers;
  }

 private:
  template <class Worlds, class Open>
  Worlds escapes(Flood<Worlds>& flood, Open&& open) const {
    flood.pour(from_, ~Worlds{});
    flood.spread(open);
    Worlds escaped{};
    for (const Place exit : exits_) {
      escaped |= flood.reached(index(exit));
    }
    return escaped;
  }

  AnswerType type_{.kind = AnswerType::Kind::boolean};
  RoadLinks links_;
  std::vector<Place> exits_;
  std::uint32_t from_;
  std::vector<Word> known_;
  std::size_t roads_;
};

}  // namespace

std::shared_ptr<const QueryFunction> escape_confirmed(const RoadNetwork& network, Place from,
                                                      std::span<const Site> known) {
  return std::make_shared<EscapeConfirmed>(network, from, known);
}

}  // namespace sonde
