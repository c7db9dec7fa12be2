#include "sonde/store/routes.h"

#include <fmt/format.h>

#include <map>
#include <ostream>
#include <utility>
#include <vector>

#include "sonde/store/geojson.h"
#include "sonde/store/leg_cursor.h"
#include "sonde/store/schema.h"

namespace sonde {
namespace {

/// One vehicle's part in a mission.
struct Track {
  std::vector<Point> points;
  std::string failed_step = "null";

  void add(const StoredLeg& leg, std::int64_t step) {
    if (points.empty()) {
      points.push_back(leg.from);
    }
    points.push_back(leg.to);
    failed_step = leg.failed ? fmt::to_string(step) : "null";
  }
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
        const std::string properties = fmt::format(
            R"("planner":{},"case":{},"trial":{},"vehicle":{},"score":{},"ending":{},"risk":{},)"
            R"("failed_step":{})",
            json_text(planner[row]), case_index[row], trial[row], vehicle, json_number(score[row]),
            json_text(ending[row]), json_number(risk[row]), track.failed_step);
        out << std::exchange(separator, ",\n")
            << geojson_feature(properties, geojson_line(track.points));
      }
    }
  }
  out << "\n]}\n";
}

}  // namespace sonde
