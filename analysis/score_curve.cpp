#include "sonde/analysis/score_curve.h"

#include <algorithm>
#include <cmath>

#include "sonde/analysis/looks.h"
#include "sonde/analysis/slots.h"
#include "sonde/store/schema.h"

namespace sonde {
namespace {

/// Hands out the scores of the table `moves`, whose missions are in the order of `trials`.
class MoveScores {
 public:
  explicit MoveScores(TableReader moves) : moves_(std::move(moves)), blocks_(moves_.blocks()) {}

  double next() {
    if (row_ == scores_.size()) {
      scores_ = moves_.read<Doubles>("score", blocks_.at(block_++));
      row_ = 0;
    }
    return scores_[row_++];
  }

 private:
  TableReader moves_;
  std::vector<Block> blocks_;
  Doubles scores_;
  std::size_t block_ = 0;
  std::size_t row_ = 0;
};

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

std::vector<ScoreCurve> score_curves(const ResultsReader& results) {
  const Header& header = results.header();
  std::vector<std::vector<RunningMean>> means;
  for (const std::size_t longest : longest_missions(results)) {
    means.insert(means.end(), header.planners.size(), std::vector<RunningMean>(longest + 1));
  }

  const TableReader trials = results.table(TrialRow::table);
  MoveScores move_scores(results.table(MoveRow::table));
  for (const Block block : trials.blocks()) {
    const std::vector<std::size_t> slots = read_slots(trials, block, header);
    const auto moves = trials.read<Integers>("moves", block);
    const auto start_score = trials.read<Doubles>("start_score", block);
    const auto final_score = trials.read<Doubles>("score", block);
    for (std::size_t row = 0; row < block.size; ++row) {
      std::vector<RunningMean>& steps = means[slots[row]];
      double score = start_score[row];
      for (std::int64_t step = 0; step < std::ssize(steps); ++step) {
        if (!std::isnan(final_score[row])) {
          steps[step].add(score);
        }
        score = step < moves[row] ? move_scores.next() : final_score[row];
      }
    }
  }

  const double error_rate = error_rate_at(trials.rows() / header.missions_per_trial(), header);
  std::vector<ScoreCurve> curves;
  for (std::size_t slot = 0; slot < means.size(); ++slot) {
    ScoreCurve curve{.name = header.planners[slot % header.planners.size()],
                     .case_index = slot / header.planners.size()};
    for (const RunningMean& step : means[slot]) {
      curve.steps.push_back(step.estimate(header.score_range(curve.case_index), error_rate));
    }
    curves.push_back(std::move(curve));
  }
  return curves;
}

}  // namespace sonde
