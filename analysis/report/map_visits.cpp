#include "sonde/analysis/report/map_visits.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <unordered_map>

#include "sonde/store/leg_cursor.h"

namespace sonde {
namespace {

/// More would change no line's width.
constexpr std::uint64_t most_rows = 2'000'000;

constexpr std::size_t most_marks = 40'000;
constexpr std::size_t most_marks_a_panel = 800;

/// Counts the missions that use each thing, however often each does. A thing is `Size` page units.
template <std::size_t Size>
class Usage {
 public:
  using Thing = std::array<double, Size>;

  void add(const Thing& thing, std::int64_t mission) {
    if (Use& use = uses_[thing]; use.last_mission != mission) {
      use = {.missions = use.missions + 1, .last_mission = mission};
    }
  }

  /// Each is the thing and then its count, and the most used comes last.
  [[nodiscard]] Value::List most_used(std::size_t most) const {
    std::vector<std::pair<std::int64_t, Thing>> ranked;
    ranked.reserve(uses_.size());
    for (const auto& [thing, use] : uses_) {
      ranked.emplace_back(use.missions, thing);
    }
    std::ranges::sort(ranked);
    Value::List list;
    for (const auto& [missions, thing] : std::span(ranked).last(std::min(most, ranked.size()))) {
      Value::List entry;
      for (const double units : thing) {
        entry.emplace_back(static_cast<std::int64_t>(units));
      }
      entry.emplace_back(missions);
      list.emplace_back(std::move(entry));
    }
    return list;
  }

  [[nodiscard]] std::size_t size() const { return uses_.size(); }

 private:
  struct Use {
    std::int64_t missions = 0;
    std::int64_t last_mission = -1;
  };

  std::unordered_map<Thing, Use, boost::hash<Thing>> uses_;
};

/// One planner's missions in one case.
struct Panel {
  std::int64_t missions = 0;
  Point start;
  Usage<4> legs;
  Usage<2> places;
  Usage<2> losses;  ///< At the middle of the leg that failed.

  /// Both are on the page, or not finite. A leg is the same either way.
  void add(Point from, Point to) {
    if (is_finite(to)) {
      places.add({to.x, to.y}, missions);
    }
    if (is_finite(from) && is_finite(to) && from != to) {
      legs.add(std::min(std::array{from.x, from.y, to.x, to.y}, {to.x, to.y, from.x, from.y}),
               missions);
    }
  }

  void add_loss(Point from, Point to) {
    const Point other = is_finite(from) ? from : to;
    if (is_finite(to)) {
      losses.add({std::round((other.x + to.x) / 2), std::round((other.y + to.y) / 2)}, missions);
    }
  }
};

/// By case and then planner, which is also the order of a trial's missions.
std::vector<Panel> count_visits(const ResultsReader& results, const MapDrawings& maps) {
  const Header& header = results.header();
  const TableReader trials = results.table(TrialRow::table);
  ColumnCursor<Integers> moves(trials, "moves");
  PointCursor starts(trials, "start_");
  LegCursor legs(results.table(MoveRow::table));
  std::vector<Panel> panels(header.missions_per_trial());
  std::uint64_t move = 0;
  for (std::uint64_t row = 0; row < trials.rows(); ++row) {
    const std::size_t at = row % panels.size();
    if (at == 0 && row + move > most_rows) {
      break;
    }
    const std::uint64_t end = move + moves[row];
    if (const MapDrawing* map = maps.of_case(at / header.planners.size())) {
      Panel& panel = panels[at];
      panel.start = starts[row];
      for (; move < end; ++move) {
        const StoredLeg leg = legs[move];
        const Point from = map->frame().on_page(leg.from);
        const Point to = map->frame().on_page(leg.to);
        if (leg.failed) {
          panel.add_loss(from, to);
        }
        panel.add(from, to);
      }
      ++panel.missions;
    }
    move = end;
  }
  return panels;
}

}  // namespace

Section visits_section(const ResultsReader& results, const MapDrawings& maps) {
  const std::vector<Panel> panels = count_visits(results, maps);
  const std::size_t planners = results.header().planners.size();
  const std::size_t most = std::min(most_marks / 2 / panels.size(), most_marks_a_panel);
  Value::List listed;
  std::uint64_t counted = 0;
  bool cut = false;
  for (std::size_t at = 0; at < panels.size(); ++at) {
    const Panel& panel = panels[at];
    if (panel.missions == 0) {
      continue;
    }
    Value& data =
        listed.emplace_back(Value::Map{{"case", static_cast<std::int64_t>(at / planners)},
                                       {"planner", static_cast<std::int64_t>(at % planners)},
                                       {"missions", panel.missions},
                                       {"legs", panel.legs.most_used(most)},
                                       {"places", panel.places.most_used(most)},
                                       {"losses", panel.losses.most_used(most)}});
    if (is_finite(panel.start)) {
      data.set("start", maps.of_case(at / planners)->frame().pair(panel.start));
    }
    counted = std::max<std::uint64_t>(counted, panel.missions);
    cut = cut || std::max(panel.legs.size(), panel.places.size()) > most;
  }

  Section section{.title = "Where each planner goes"};
  if (!listed.empty()) {
    Value data = maps.data();
    data.set("panels", std::move(listed));
    const bool all = counted * panels.size() >= results.table(TrialRow::table).rows();
    section.parts.emplace_back(Figure{
        .name = "visits",
        .draw = "drawVisits",
        .data = std::move(data),
        .caption = fmt::format(
            "The share of missions that travel each leg, in either direction, and that make for "
            "each place{}.{}",
            all ? "" : fmt::format(", in the first {} trials", counted),
            cut ? fmt::format(" A map shows only the {} most used of each.", most) : "")});
  }
  return section;
}

}  // namespace sonde
