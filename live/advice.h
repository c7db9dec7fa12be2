#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/sim/query/scorer.h"

namespace sonde {

/// A place of a route, where the user put it: x,y or lon,lat.
struct RouteStop {
  std::string place;
  std::optional<Point> at;
};

/// A reading by name. Its value is a number, or a category's label; none if it is still to come.
struct NamedReading {
  std::string site;
  std::string attribute;
  std::optional<Answer> value;
};

/// Why a vehicle does what it is told.
enum class Reason {
  planned,   ///< The planner chose the move.
  settled,   ///< The query has reached its `until`.
  stopped,   ///< The planner has nothing more to do.
  moves,     ///< No moves are left.
  no_move,   ///< No move is possible, or none fits the budgets.
  risk,      ///< No move fits the risk bound.
  underway,  ///< The vehicle has yet to arrive.
  lost,
};

/// Sums of the chances of losing one vehicle.
struct RiskAccount {
  double spent = 0;
  /// The most that `spent` may reach, by the reward so far. None unless a bound applies.
  std::optional<double> allowed;
  std::optional<double> left;
  bool counts_next = false;  ///< Whether those two count on the next move's reward as well.
  std::string bound;         ///< As the study gives it.
  bool passed = false;       ///< Whether moves that the bound did not admit have spent too much.
  bool known = true;         ///< False after a move whose risk neither the study nor the crew gave.
  /// This or another vehicle that has, or may have, spent more than its share of the bound.
  std::optional<std::size_t> overspender;
};

/// What would be advised if the next move showed these readings.
struct Contingency {
  std::vector<NamedReading> readings;
  double chance = 0;  ///< Of these readings, or of the band of numbers that they stand for.
  std::optional<std::string> next;
  Reason reason = Reason::planned;
  Verdict verdict;
};

struct Advice {
  std::optional<std::string> next;  ///< None: the vehicle stays where it is.
  Reason reason = Reason::planned;  ///< With a `next` and any other reason, it is going home.
  std::vector<RouteStop> route;     ///< From `next` on, as far as the planner has planned.
  bool geographic = false;          ///< Whether positions are lon,lat.
  std::vector<NamedReading> reads;  ///< What the next move measures.
  double move_risk = 0;             ///< Of the next move.

  std::string planner;
  std::size_t vehicle = 0;
  std::string vehicle_name;  ///< Empty unless there is a fleet.
  RouteStop from;
  std::uint32_t step = 1;  ///< Of the next move, among the whole fleet's.
  std::uint32_t moves_left = 0;
  double time_s = 0;  ///< These three are the vehicle's so far, by the study's figures.
  double energy_j = 0;
  double distance_m = 0;
  std::vector<NamedReading> awaited;

  std::string query;       ///< The one that `verdict` answers, which is the study's last.
  std::size_t asking = 0;  ///< The one being planned for: 0, or which `[[next_query]]` from 1.
  bool asks_last = true;
  Verdict verdict;
  RiskAccount risk;
  std::vector<Contingency> contingencies;
  std::vector<std::string> warnings;

  /// The lines of CSV that record the next move, less its values. See LogLayout.
  std::string log_header;
  std::vector<std::string> log_rows;

  std::string decided_by;  ///< Empty unless there was a deadline. See TimedPlanner::Source.
  bool judged = true;      ///< False if the deadline came before `verdict`.

  [[nodiscard]] bool cut_short() const {
    return !judged || !(decided_by.empty() || decided_by == "planner");
  }
};

/// One object. With an `indent` of -1 it is one line. No newline ends it.
[[nodiscard]] std::string advice_json(const Advice& advice, int indent = -1);

[[nodiscard]] std::string advice_text(const Advice& advice);

/// Names the study's table that is being planned for. Empty if that is its last query.
[[nodiscard]] std::string earlier_query_words(const Advice& advice);

}  // namespace sonde
