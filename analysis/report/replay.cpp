#include "sonde/analysis/report/replay.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/analysis/report/map_shades.h"
#include "sonde/store/column_cursor.h"
#include "sonde/store/replays.h"

namespace sonde {
namespace {

constexpr std::size_t most_bytes = 2'500'000;
constexpr std::uint64_t most_rows = 4'000'000;

/// The three columns of values in `replays`.
struct ValueColumns {
  explicit ValueColumns(const TableReader& table)
      : truth(table, "truth"), mean(table, "mean"), sd(table, "sd") {}

  ColumnCursor<Doubles> truth;
  ColumnCursor<Doubles> mean;
  ColumnCursor<Doubles> sd;
};

/// One attribute in one trial. Its truth and beliefs share a scale, so all are read before any is
/// turned into letters.
class AttributeShading {
 public:
  explicit AttributeShading(const MapDrawing& map) : map_(map) {}

  /// Adds a belief of the mission with this number.
  void add(std::size_t mission, Block rows, ValueColumns& columns) {
    if (truth_.empty()) {
      real_ = !std::isnan(columns.sd[rows.first]);
      sds_.include(0);
      if (!real_) {
        values_.include(0);
        values_.include(1);
      }
      truth_ = read(columns.truth, rows, values_);
    }
    missions_.resize(mission + 1);
    missions_[mission].push_back({read(columns.mean, rows, values_),
                                  real_ ? read(columns.sd, rows, sds_) : std::vector<float>()});
  }

  /// Its `means`, and `sds` if it is real, are by mission and then by snapshot.
  [[nodiscard]] Value data(const std::string& name) const {
    Value::List means;
    Value::List sds;
    for (const std::vector<Belief>& beliefs : missions_) {
      Value::List own_means;
      Value::List own_sds;
      for (const Belief& belief : beliefs) {
        own_means.emplace_back(letters(belief.means, values_));
        own_sds.emplace_back(letters(belief.sds, sds_));
      }
      means.emplace_back(std::move(own_means));
      sds.emplace_back(std::move(own_sds));
    }
    Value data = Value::Map{{"name", name},
                            {"unit", map_.units().of(name)},
                            {"range", values_.range()},
                            {"truth", letters(truth_, values_)},
                            {"means", std::move(means)}};
    if (real_) {
      data.set("sdRange", sds_.range());
      data.set("sds", std::move(sds));
    }
    return data;
  }

 private:
  struct Belief {
    std::vector<float> means;
    std::vector<float> sds;
  };

  /// One for each slot of the map.
  std::vector<float> read(ColumnCursor<Doubles>& column, Block rows, Shades& shades) const {
    std::vector<double> by_site(rows.size);
    for (std::size_t site = 0; site < rows.size; ++site) {
      by_site[site] = column[rows.first + site];
    }
    std::vector<float> values;
    for (const std::optional<std::size_t>& site : map_.slots()) {
      const double value = site ? by_site[*site] : missing;
      shades.include(value);
      values.push_back(static_cast<float>(value));
    }
    return values;
  }

  [[nodiscard]] std::string letters(const std::vector<float>& values, const Shades& shades) const {
    std::string text;
    for (std::size_t slot = 0; slot < values.size(); ++slot) {
      text += map_.slots()[slot] ? shades.letter(values[slot]) : Shades::no_site;
    }
    return text;
  }

  const MapDrawing& map_;
  bool real_ = false;
  Shades values_;
  Shades sds_;
  std::vector<float> truth_;
  std::vector<std::vector<Belief>> missions_;
};

/// The point that was read, or two corners of a block, or nothing if that is unknown. A site that
/// the map leaves out is shown where its move ended, provided that the mission `travels`: an aimed
/// sensor stays put, and its readings bear the name of a site that it does not read.
std::vector<Point> extent_of_reading(const StoredReplay& replay, const StoredReplay::Taken& reading,
                                     bool travels, const MapDrawing& map) {
  if (const std::optional<Point> centre = map.centre_of(reading.site)) {
    return {*centre};
  }
  if (!travels || reading.step < 1 || reading.step > std::ssize(replay.legs)) {
    return {};
  }
  if (const auto block = map.block_of(reading.site)) {
    return {block->begin(), block->end()};
  }
  const Point end = replay.legs[reading.step - 1].to;
  return is_finite(end) ? std::vector{end} : std::vector<Point>();
}

/// `[step, attribute, value, point]` for each, or for a block `[..., corner, opposite corner]`.
Value::List readings_data(const StoredReplay& replay, const MapDrawing& map) {
  const bool travels =
      std::ranges::any_of(replay.legs, [](const StoredLeg& leg) { return leg.from != leg.to; });
  Value::List readings;
  for (const StoredReplay::Taken& reading : replay.readings) {
    const std::vector<Point> extent = extent_of_reading(replay, reading, travels, map);
    Value::List data{reading.step, reading.attribute, reading.value};
    for (const Point point : extent) {
      data.emplace_back(map.frame().pair(point));
    }
    if (!extent.empty()) {
      readings.emplace_back(std::move(data));
    }
  }
  return readings;
}

/// A place with no position is an empty list.
Value::List place_data(Point place, const MapFrame& frame) {
  return is_finite(place) ? frame.pair(place) : Value::List();
}

/// `[vehicle, from, to, failed]` for each.
Value::List legs_data(const StoredReplay& replay, const MapFrame& frame) {
  Value::List legs;
  for (const auto& [vehicle, from, to, failed] : replay.legs) {
    legs.emplace_back(Value::List{vehicle, place_data(from, frame), place_data(to, frame), failed});
  }
  return legs;
}

/// Gathers trials until the page is full.
class Gatherer {
 public:
  Gatherer(const ResultsReader& results, const MapDrawings& maps)
      : maps_(maps), columns_(results.table(ReplayRow::table)) {}

  /// Returns whether there is room for more.
  bool add(StoredReplay replay) {
    if (!missions_.empty() &&
        (missions_[0].trial != replay.trial || missions_[0].case_index != replay.case_index)) {
      end_trial();
    }
    if (missions_.empty() && (bytes_ > most_bytes || replay.beliefs[0].block.first > most_rows)) {
      return false;
    }
    if (const MapDrawing* map = maps_.of_case(replay.case_index);
        map != nullptr && !map->slots().empty()) {
      missions_.push_back(std::move(replay));
    }
    return true;
  }

  [[nodiscard]] Value::List trials() && {
    end_trial();
    return std::move(trials_);
  }

 private:
  void end_trial() {
    if (missions_.empty()) {
      return;
    }
    const MapDrawing& map = *maps_.of_case(missions_[0].case_index);
    const std::size_t bytes = trial_bytes(map);
    bytes_ += bytes;
    if (bytes_ <= most_bytes || trials_.empty()) {
      trials_.push_back(trial_data(map, bytes / most_bytes + 1));
    }
    missions_.clear();
  }

  /// A real attribute's beliefs take up to twice this.
  [[nodiscard]] std::size_t trial_bytes(const MapDrawing& map) const {
    std::size_t bytes = 0;
    for (const StoredReplay& mission : missions_) {
      bytes += 100 + mission.beliefs.size() * (map.slots().size() + 4) +
               40 * (mission.legs.size() + mission.readings.size());
    }
    return bytes;
  }

  /// Keeps one snapshot in `stride`, and the last.
  Value trial_data(const MapDrawing& map, std::size_t stride) {
    std::vector<std::pair<std::string, AttributeShading>> attributes;
    Value::List missions;
    for (const StoredReplay& mission : missions_) {
      Value::List steps;
      std::size_t snapshot = 0;
      for (const auto& [step, name, rows] : mission.beliefs) {
        const bool first_attribute = name == mission.beliefs.front().attribute;
        snapshot += first_attribute ? 1 : 0;
        if ((snapshot - 1) % stride != 0 && step != mission.beliefs.back().step) {
          continue;
        }
        if (first_attribute) {
          steps.emplace_back(step);
        }
        const auto known =
            std::ranges::find(attributes, name, [](auto& pair) { return pair.first; });
        (known != attributes.end() ? *known : attributes.emplace_back(name, map))
            .second.add(missions.size(), rows, columns_);
      }
      missions.emplace_back(
          Value::Map{{"planner", static_cast<std::int64_t>(mission.planner)},
                     {"ending", mission.ending},
                     {"start", place_data(mission.start, map.frame())},
                     {"legs", legs_data(mission, map.frame())},
                     {"scores", Value::List(mission.scores.begin(), mission.scores.end())},
                     {"readings", readings_data(mission, map)},
                     {"steps", std::move(steps)}});
    }
    Value::List shaded;
    for (const auto& [name, shading] : attributes) {
      shaded.push_back(shading.data(name));
    }
    return Value::Map{{"case", static_cast<std::int64_t>(missions_[0].case_index)},
                      {"trial", missions_[0].trial},
                      {"missions", std::move(missions)},
                      {"attributes", std::move(shaded)}};
  }

  const MapDrawings& maps_;
  ValueColumns columns_;
  std::vector<StoredReplay> missions_;  ///< Of the trial being gathered.
  Value::List trials_;
  std::size_t bytes_ = 0;
};

}  // namespace

Section replay_section(const ResultsReader& results, const MapDrawings& maps) {
  Section section{.title = "A trial, move by move"};
  if (maps.empty()) {
    return section;
  }
  Gatherer gatherer(results, maps);
  for_each_replay(results, maps.site_counts(),
                  [&](StoredReplay replay) { return gatherer.add(std::move(replay)); });
  if (Value::List trials = std::move(gatherer).trials(); !trials.empty()) {
    Value data = maps.data();
    data.set("trials", std::move(trials));
    section.parts.emplace_back(
        Figure{.name = "replay",
               .draw = "drawReplay",
               .data = std::move(data),
               .caption = "The true world, and what each planner believes of it after the chosen "
                          "move. Arrows are the route so far, or the end of a long one, and a "
                          "diamond has the colour of the value read there."});
  }
  return section;
}

}  // namespace sonde
