#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/sim/query/function.h"
#include "sonde/sim/world/reading.h"
#include "sonde/sim/world/site_values.h"

namespace sonde {

enum class Ending {
  moves,      ///< Every move was used.
  threshold,  ///< The score reached `until`.
  abandoned,  ///< The planner gave up, as when the outcome left the best share.
  failure,    ///< A vehicle was lost on its last move, which read nothing.
  no_move,    ///< Moves were left, but the vehicle had nowhere to go, or no budget for it.
  error,      ///< Something threw.
};

/// The spelling in results: "no-move".
[[nodiscard]] std::string_view name(Ending ending);

struct MoveRecord {
  std::uint32_t vehicle = 0;
  Place from{};
  Place to{};
  double time_s = 0;  ///< These three are as in the VehicleState on arrival.
  double energy_j = 0;
  double distance_m = 0;
  double risk = 0;  ///< As in Move.
  bool failed = false;
  std::optional<double> expected;  ///< The planner's forecast when it chose this move.
  std::optional<double> score;     ///< After this move.
  double cpu_seconds = 0;
  std::map<std::string, double> metrics;  ///< By name.
};

struct ReadingRecord {
  std::uint32_t step = 0;  ///< Of the move that took it, from 1.
  std::uint32_t vehicle = 0;
  double time_s = 0;  ///< When it was heard of, or should have been.
  Reading reading;
};

struct Snapshot {
  std::uint32_t step = 0;  ///< 0 before the first move.
  Marginals belief;
};

/// What happened in one simulated mission.
struct Trial {
  std::optional<double> score;        ///< After an error, the score so far if it can be computed.
  std::optional<double> start_score;  ///< Before any move.
  std::optional<Answer> answer;
  std::optional<double> confidence;  ///< These three are as in Claim.
  std::optional<double> answer_low;
  std::optional<double> answer_high;
  std::optional<Answer> true_answer;
  std::optional<double> cost;  ///< Under `until`: Goal::reward(), negated.
  Ending ending = Ending::moves;
  std::string error;  ///< The cause, if the ending is an error.
  /// If a twin was flown without error, its weight if it failed and otherwise 0. The mean is the
  /// chance of failure.
  std::optional<double> twin_loss;
  double cpu_seconds = 0;
  std::map<std::string, double>
      metrics;                    ///< Metrics summed, and gauges at the end; none after an error.
  std::vector<MoveRecord> moves;  ///< In the order of arrival.
  std::vector<ReadingRecord> readings;
  std::vector<Snapshot> snapshots;  ///< If they were asked for,
  std::vector<float> truth;         ///< with the true world, as first_world() gives it.

  /// The risks of its moves, summed.
  [[nodiscard]] double risk() const;
};

}  // namespace sonde
