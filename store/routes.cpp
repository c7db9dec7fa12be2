#include "sonde/store/routes.h"

#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <utility>

#include "sonde/store/leg_cursor.h"
#include "sonde/store/schema.h"

namespace sonde {
namespace {

std::string json_text(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_number(double number) {
  return std::isfinite(number) ? fmt::to_string(number) : "null";
}

/// One vehicle's part in a mission.
class Track {
 public:
  void add(const StoredLeg& leg, std::int64_t step) {
    if (!std::exchange(started_, true)) {
      add(leg.from);
    }
    add(leg.to);
    failed_step_ = leg.failed ? fmt::to_string(step) : "null";
  }

  [[nodiscard]] const std::string& failed_step() const { return failed_step_; }

  /// A line through the places that have a position, if there are two.
  [[nodiscard]] std::string geometry() const {
    return count_ < 2 ? "null"
                      : fmt::format(R"({{"type":"LineString","coordinates":[{}]}})", points_);
  }

 private:
  void add(Point point) {
    if (is_finite(point)) {
      fmt::format_to(std::back_inserter(points_), "{}[{},{}]", count_++ == 0 ? "" : ",", point.x,
                     point.y);
    }
  }

  bool started_ = false;
  std::string points_;
  std::size_t count_ = 0;
  std::string failed_step_ = "null";
};

}  // namespace

void write_routes(const ResultsReader& results, std::ostream& out) {
  const TableReader trials = results.table(TrialRow::table);
  LegCursor legs(results.table(MoveRow::table));
  std::uint64_t move = 0;  // Moves are stored in the order of the trials.
  const char* separator = "\n";
  out << routes_opening;
  for (const Block block : trials.blocks()) {
    const auto planner = trials.read<Texts>("planner", block);
    const auto case_index = trials.read<Integers>("case", block);
    const auto trial = trials.read<Integers>("trial", block);
    const auto score = trials.read<Doubles>("score", block);
    const auto ending = trials.read<Texts>("ending", block);
    const auto risk = trials.read<Doubles>("risk", block);
    const auto moves = trials.read<Integers>("moves", block);
    for (std::size_t row = 0; row < block.size; ++row) {
      std::map<std::int64_t, Track> tracks{{0, {}}};
      for (std::int64_t step = 1; step <= moves[row]; ++step) {
        const StoredLeg leg = legs[move++];
        tracks[leg.vehicle].add(leg, step);
      }
      for (const auto& [vehicle, track] : tracks) {
        out << std::exchange(separator, ",\n")
            << fmt::format(R"({{"type":"Feature","properties":{{"planner":{},"case":{},"trial":{},)"
                           R"("vehicle":{},"score":{},"ending":{},"risk":{},"failed_step":{}}},)"
                           R"("geometry":{}}})",
                           json_text(planner[row]), case_index[row], trial[row], vehicle,
                           json_number(score[row]), json_text(ending[row]), json_number(risk[row]),
                           track.failed_step(), track.geometry());
      }
    }
  }
  out << "\n]}\n";
}

}  // namespace sonde
