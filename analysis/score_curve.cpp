#include "sonde/analysis/score_curve.h"

#include <algorithm>
#include <cmath>

#include "sonde/analysis/looks.h"
#include "sonde/analysis/slots.h"
#include "sonde/store/column_cursor.h"

namespace sonde {
namespace {

/// The most moves that a mission made, in each case.
std::vector<std::size_t> longest_missions(const ResultsReader& results) {
  const Header& header = results.header();
  const TableReader trials = results.table(TrialRow::table);
  std::vector<std::size_t> longest(header.cases);
  std::uint64_t moves_left = results.table(MoveRow::table).rows();
  for (const Block block : trials.blocks()) {
    const std::vector<std::size_t> slots = read_slots(trials, block, header);
    const auto moves = trials.read<Integers>("moves", block);
    for (std::size_t row = 0; row < block.size; ++row) {
      const auto made = static_cast<std::size_t>(moves[row]);
      if (made > moves_left) {
        trials.fail("it counts more moves than the file holds");
      }
      moves_left -= made;
      std::size_t& most = longest[slots[row] / header.planners.size()];
      most = std::max(most, made);
    }
  }
  return longest;
}

}  // namespace

std::vector<ScoreCurve> score_curves(const ResultsReader& results, const std::string& column) {
  const bool gauge = column != "score";
  const Header& header = results.header();
  std::vector<std::vector<RunningMean>> means;
  for (const std::size_t longest : longest_missions(results)) {
    means.insert(means.end(), header.planners.size(), std::vector<RunningMean>(longest + 1));
  }

  const TableReader trials = results.table(TrialRow::table);
  ColumnCursor<Doubles> move_scores(results.table(MoveRow::table), column);
  std::uint64_t move = 0;
  for (const Block block : trials.blocks()) {
    const std::vector<std::size_t> slots = read_slots(trials, block, header);
    const auto moves = trials.read<Integers>("moves", block);
    const auto start_score = trials.read<Doubles>("start_score", block);
    const auto final_score = trials.read<Doubles>(column, block);
    for (std::size_t row = 0; row < block.size; ++row) {
      std::vector<RunningMean>& steps = means[slots[row]];
      double score = gauge ? missing : start_score[row];
      for (std::int64_t step = 0; step < std::ssize(steps); ++step) {
        if (!std::isnan(final_score[row])) {
          steps[step].add(score);
        }
        score = step < moves[row] ? move_scores[move++] : final_score[row];
      }
    }
  }

  const double error_rate = error_rate_at(trials.rows() / header.missions_per_trial(), header);
  std::vector<ScoreCurve> curves;
  for (std::size_t slot = 0; slot < means.size(); ++slot) {
    ScoreCurve curve{.name = header.planners[slot % header.planners.size()],
                     .case_index = slot / header.planners.size()};
    for (const RunningMean& step : means[slot]) {
      curve.steps.push_back(step.estimate(
          gauge ? header.gauge_range(column) : header.score_range(curve.case_index), error_rate));
    }
    curves.push_back(std::move(curve));
  }
  return curves;
}

}  // namespace sonde
