#include "sonde/analysis/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "sonde/store/schema.h"

namespace sonde {
namespace {

/// What is gathered about one planner in one case.
struct Tally {
  PlannerSummary summary;
  RunningMean score;
  RunningMean expected;
  RunningMean regret;
  RunningMean moves;
  std::int64_t latest_trial = -1;
  double latest_score = missing;
  std::vector<RunningMean> deficits;  ///< Of this planner, against each one before it.
};

class Tallies {
 public:
  explicit Tallies(const Header& header)
      : header_(header), cases_(header.cases, std::vector<Tally>(header.planners.size())) {
    for (std::vector<Tally>& planners : cases_) {
      for (std::size_t planner = 0; planner < planners.size(); ++planner) {
        planners[planner].deficits.resize(planner);
      }
    }
  }

  /// Pairs are found because a trial's rows are stored together, in the order of the planners.
  void add_trials(const TableReader& table, Block block) {
    const auto planner = table.read<Texts>("planner", block);
    const auto case_index = table.read<Integers>("case", block);
    const auto trial = table.read<Integers>("trial", block);
    const auto score = table.read<Doubles>("score", block);
    const auto expected = table.read<Doubles>("expected", block);
    const auto regret = table.read<Doubles>("regret", block);
    const auto moves = table.read<Integers>("moves", block);
    const auto ending = table.read<Texts>("ending", block);
    const auto cpu_seconds = table.read<Doubles>("cpu_seconds", block);
    for (std::size_t row = 0; row < block.size; ++row) {
      Tally& tally = find(table, planner[row], case_index[row]);
      ++tally.summary.trials;
      ++tally.summary.endings[ending[row]].trials_by_moves[moves[row]];
      tally.summary.cpu_seconds += cpu_seconds[row];
      tally.score.add(score[row]);
      tally.expected.add(expected[row]);
      tally.regret.add(regret[row]);
      tally.moves.add(static_cast<double>(moves[row]));
      tally.latest_trial = trial[row];
      tally.latest_score = score[row];
      for (std::size_t other = 0; other < tally.deficits.size(); ++other) {
        const Tally& rival = cases_[case_index[row]][other];
        if (rival.latest_trial == trial[row]) {
          tally.deficits[other].add(rival.latest_score - score[row]);
        }
      }
    }
  }

  void add_errors(const TableReader& table, Block block) {
    const auto planner = table.read<Texts>("planner", block);
    const auto case_index = table.read<Integers>("case", block);
    const auto trial = table.read<Integers>("trial", block);
    const auto cause = table.read<Texts>("cause", block);
    for (std::size_t row = 0; row < block.size; ++row) {
      PlannerSummary& summary = find(table, planner[row], case_index[row]).summary;
      if (summary.errors++ == 0) {
        summary.first_error = {trial[row], cause[row]};
      }
    }
  }

  [[nodiscard]] Summary summary() const {
    Summary all{
        .files = {{.header = header_, .finished_trials = cases_.back().back().summary.trials}}};
    const std::vector<std::string>& names = header_.planners;
    for (std::size_t case_index = 0; case_index < cases_.size(); ++case_index) {
      const std::vector<Tally>& tallies = cases_[case_index];
      all.cases.push_back({header_.settings(case_index), header_.aim(case_index)});
      const ScoreRange range = header_.score_range(case_index);
      const ScoreRange differences{range.least - range.most, range.most - range.least};
      for (std::size_t a = 0; a < names.size(); ++a) {
        all.planners.push_back(conclude(tallies[a], names[a], case_index));
        for (std::size_t b = a + 1; b < names.size(); ++b) {
          const Estimate gap = tallies[b].deficits[a].estimate(differences);
          all.pairs.push_back({.a = names[a],
                               .b = names[b],
                               .case_index = case_index,
                               .difference = gap,
                               .merit_difference = gap,
                               .winner = gap.low > 0    ? PairSummary::Winner::a
                                         : gap.high < 0 ? PairSummary::Winner::b
                                                        : PairSummary::Winner::neither});
        }
      }
    }
    return all;
  }

 private:
  Tally& find(const TableReader& table, const std::string& planner, std::int64_t case_index) {
    const auto found = std::ranges::find(header_.planners, planner);
    if (found == header_.planners.end() || case_index < 0 || case_index >= std::ssize(cases_)) {
      table.fail("it has a planner or case that the study does not");
    }
    return cases_[case_index][found - header_.planners.begin()];
  }

  [[nodiscard]] PlannerSummary conclude(const Tally& tally, const std::string& name,
                                        std::size_t case_index) const {
    PlannerSummary summary = tally.summary;
    summary.name = name;
    summary.case_index = case_index;
    summary.score = tally.score.estimate(header_.score_range(case_index));
    summary.merit = summary.score;
    summary.expected = tally.expected.estimate();
    summary.regret = tally.regret.estimate();
    summary.moves = tally.moves.estimate({.least = 0});
    if (summary.moves.mean > 0) {
      summary.cpu_seconds_per_move =
          summary.cpu_seconds / (summary.moves.mean * static_cast<double>(summary.trials));
    }
    return summary;
  }

  const Header& header_;
  std::vector<std::vector<Tally>> cases_;
};

}  // namespace

std::uint64_t Lengths::trials() const {
  std::uint64_t all = 0;
  for (const auto& [moves, count] : trials_by_moves) {
    all += count;
  }
  return all;
}

double Lengths::mean_moves() const {
  double all = 0;
  for (const auto& [moves, count] : trials_by_moves) {
    all += static_cast<double>(moves) * static_cast<double>(count);
  }
  return all / static_cast<double>(trials());
}

std::string CaseSummary::label() const {
  std::string text;
  for (const auto& [key, value] : settings) {
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", key, value);
  }
  return text;
}

std::span<const PlannerSummary> Summary::planners_in(std::size_t case_index) const {
  return std::ranges::equal_range(planners, case_index, {}, &PlannerSummary::case_index);
}

std::span<const PairSummary> Summary::pairs_in(std::size_t case_index) const {
  return std::ranges::equal_range(pairs, case_index, {}, &PairSummary::case_index);
}

Summary summarise(const ResultsReader& results) {
  Tallies tallies(results.header());
  const TableReader trials = results.table(TrialRow::table);
  for (const Block block : trials.blocks()) {
    tallies.add_trials(trials, block);
  }
  const TableReader errors = results.table(ErrorRow::table);
  for (const Block block : errors.blocks()) {
    tallies.add_errors(errors, block);
  }
  return tallies.summary();
}

}  // namespace sonde
