#include "sonde/store/routes.h"

#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>
#include <ostream>

#include "sonde/store/column_cursor.h"
#include "sonde/store/schema.h"

namespace sonde {
namespace {

std::string json_text(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_number(double number) {
  return std::isfinite(number) ? fmt::to_string(number) : "null";
}

/// A line through the places that have a position, if there are two. It advances `move`.
std::string geometry(Point start, std::int64_t moves, PointCursor& arrivals, std::uint64_t& move) {
  std::string points;
  std::size_t count = 0;
  for (std::int64_t step = 0; step <= moves; ++step) {
    const Point point = step == 0 ? start : arrivals[move++];
    if (is_finite(point)) {
      fmt::format_to(std::back_inserter(points), "{}[{},{}]", count++ == 0 ? "" : ",", point.x,
                     point.y);
    }
  }
  return count < 2 ? "null" : fmt::format(R"({{"type":"LineString","coordinates":[{}]}})", points);
}

}  // namespace

void write_routes(const ResultsReader& results, std::ostream& out) {
  const TableReader trials = results.table(TrialRow::table);
  PointCursor arrivals(results.table(MoveRow::table));
  std::uint64_t move = 0;  // Moves are stored in the order of the trials.
  out << routes_opening;
  for (const Block block : trials.blocks()) {
    const auto planner = trials.read<Texts>("planner", block);
    const auto case_index = trials.read<Integers>("case", block);
    const auto trial = trials.read<Integers>("trial", block);
    const auto score = trials.read<Doubles>("score", block);
    const auto ending = trials.read<Texts>("ending", block);
    const auto risk = trials.read<Doubles>("risk", block);
    const auto moves = trials.read<Integers>("moves", block);
    const auto x = trials.read<Doubles>("start_x", block);
    const auto y = trials.read<Doubles>("start_y", block);
    for (std::size_t row = 0; row < block.size; ++row) {
      out << (block.first + row == 0 ? "\n" : ",\n")
          << fmt::format(R"({{"type":"Feature","properties":{{"planner":{},"case":{},"trial":{},)"
                         R"("score":{},"ending":{},"risk":{},"failed_step":{}}},"geometry":{}}})",
                         json_text(planner[row]), case_index[row], trial[row],
                         json_number(score[row]), json_text(ending[row]), json_number(risk[row]),
                         ending[row] == "failure" ? fmt::to_string(moves[row]) : "null",
                         geometry({x[row], y[row]}, moves[row], arrivals, move));
    }
  }
  out << "\n]}\n";
}

}  // namespace sonde
