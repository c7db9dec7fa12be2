#include "sonde/analysis/tally.h"

#include <charconv>
#include <cmath>

#include "sonde/analysis/looks.h"
#include "sonde/analysis/slots.h"
#include "sonde/store/schema.h"

namespace sonde {
namespace {

/// A tally while its file is read.
struct Draft {
  Tally tally;
  Aim aim;
  RunningMean expected;
  RunningMean regret;
  RunningMean moves;
  CalibrationTally claims;
  RiskTally risk;
};

bool is_missing(double answer) { return std::isnan(answer); }
bool is_missing(const std::string& answer) { return answer.empty(); }

// Numbers are stored as text if another case of the sweep answers with labels.
double number_in(double answer) { return answer; }
double number_in(const std::string& answer) {
  double number = missing;
  std::from_chars(answer.data(), answer.data() + answer.size(), number);
  return number;
}

/// Adds one block of the table `trials` to the drafts that its rows belong to.
class TrialBlock {
 public:
  TrialBlock(const TableReader& table, Block block, const Header& header, std::span<Draft> drafts)
      : table_(table), block_(block), slots_(read_slots(table, block, header)), drafts_(drafts) {}

  void add_outcomes() const {
    const auto trial = read<Integers>("trial");
    const auto score = read<Doubles>("score");
    Doubles cost;
    for (std::size_t row = 0; row < block_.size; ++row) {
      Draft& draft = draft_of(row);
      draft.tally.scores.add(trial[row], score[row]);
      if (draft.aim.until) {
        if (cost.empty()) {
          cost = read<Doubles>("cost");
        }
        draft.tally.savings.add(trial[row],
                                std::isnan(cost[row]) ? -draft.aim.miss_cost : -cost[row]);
      }
    }
  }

  void add_efforts() const {
    const auto expected = read<Doubles>("expected");
    const auto regret = read<Doubles>("regret");
    const auto moves = read<Integers>("moves");
    const auto ending = read<Texts>("ending");
    const auto cpu_seconds = read<Doubles>("cpu_seconds");
    for (std::size_t row = 0; row < block_.size; ++row) {
      Draft& draft = draft_of(row);
      PlannerSummary& summary = draft.tally.summary;
      ++summary.trials;
      ++summary.endings[ending[row]].trials_by_moves[moves[row]];
      summary.cpu_seconds += cpu_seconds[row];
      draft.expected.add(expected[row]);
      draft.regret.add(regret[row]);
      draft.moves.add(static_cast<double>(moves[row]));
    }
  }

  void add_gauge(const std::string& name) const {
    const auto trial = read<Integers>("trial");
    const auto values = table_.read<Doubles>(name, block_);
    // A planner must not come out ahead on a running total by giving up.
    const auto ending =
        name.starts_with("cumulative_") ? read<Texts>("ending") : Texts(block_.size);
    for (std::size_t row = 0; row < block_.size; ++row) {
      Draft& draft = draft_of(row);
      if (!std::isnan(values[row])) {
        draft.tally.gauges[name].add(trial[row], values[row]);
      }
      if (draft.aim.gauge() == name && ending[row] != "abandoned") {
        draft.tally.savings.add(trial[row], draft.aim.sign() * values[row]);
      }
    }
  }

  void add_risks() const {
    const auto ending = read<Texts>("ending");
    const auto score = read<Doubles>("score");
    const auto charged = read<Doubles>("risk");
    const auto twin_loss = read<Doubles>("twin_loss");
    for (std::size_t row = 0; row < block_.size; ++row) {
      draft_of(row).risk.add({.failed = ending[row] == "failure",
                              .error = ending[row] == "error",
                              .score = score[row],
                              .charged = charged[row],
                              .twin_loss = twin_loss[row]});
    }
  }

  void add_claims() const {
    const ColumnValues truths = table_.values("true_answer", block_);
    if (const auto* texts = std::get_if<Texts>(&truths)) {
      add_claims(*texts);
    } else if (const auto* numbers = std::get_if<Doubles>(&truths)) {
      add_claims(*numbers);
    }
  }

 private:
  template <class Answers>
  void add_claims(const Answers& truths) const {
    const auto answer = read<Answers>("answer");
    const auto chance = read<Doubles>("confidence");
    const auto low = read<Doubles>("answer_low");
    const auto high = read<Doubles>("answer_high");
    for (std::size_t row = 0; row < block_.size; ++row) {
      if (is_missing(truths[row]) || std::isnan(chance[row])) {
        continue;
      }
      CalibrationTally& claims = draft_of(row).claims;
      if (std::isnan(low[row])) {
        claims.add_answer(chance[row], answer[row] == truths[row]);
      } else {
        const double truth = number_in(truths[row]);
        claims.add_interval(chance[row], low[row] <= truth && truth <= high[row]);
      }
    }
  }

  template <class Values>
  [[nodiscard]] Values read(std::string_view column) const {
    return table_.read<Values>(column, block_);
  }

  [[nodiscard]] Draft& draft_of(std::size_t row) const { return drafts_[slots_[row]]; }

  const TableReader& table_;
  Block block_;
  std::vector<std::size_t> slots_;
  std::span<Draft> drafts_;
};

void add_errors(const ResultsReader& results, std::span<Draft> drafts) {
  const TableReader table = results.table(ErrorRow::table);
  for (const Block block : table.blocks()) {
    const std::vector<std::size_t> slots = read_slots(table, block, results.header());
    const auto trial = table.read<Integers>("trial", block);
    const auto cause = table.read<Texts>("cause", block);
    for (std::size_t row = 0; row < block.size; ++row) {
      PlannerSummary& summary = drafts[slots[row]].tally.summary;
      if (summary.errors++ == 0) {
        summary.first_error = {trial[row], cause[row]};
      }
    }
  }
}

Tally finish(Draft draft, const Header& header) {
  Tally& tally = draft.tally;
  PlannerSummary& summary = tally.summary;
  const double error_rate = error_rate_at(summary.trials, header);
  summary.score =
      best_share_mean(tally.scores.values,
                      {.range = header.score_range(summary.case_index), .error_rate = error_rate});
  summary.merit = draft.aim.ranks_by_mean_score()
                      ? summary.score
                      : best_share_mean(tally.merits(draft.aim).values,
                                        merit_averaging(header, summary.case_index, error_rate))
                            .times(draft.aim.sign());
  if (draft.aim.until) {
    const auto reached = summary.endings.find("threshold");
    summary.reached = estimate_rate(reached == summary.endings.end() ? 0 : reached->second.trials(),
                                    summary.trials, error_rate);
  }
  summary.expected = draft.expected.estimate({}, error_rate);
  summary.regret = draft.regret.estimate({}, error_rate);
  for (const auto& [name, series] : tally.gauges) {
    summary.gauges[name] = best_share_mean(
        series.values, {.range = header.gauge_range(name), .error_rate = error_rate});
  }
  summary.moves = draft.moves.estimate({.least = 0}, error_rate);
  if (summary.moves.mean > 0) {
    summary.cpu_seconds_per_move =
        summary.cpu_seconds / (summary.moves.mean * static_cast<double>(summary.trials));
  }
  summary.calibration = draft.claims.calibration(summary.trials, error_rate);
  summary.risk = draft.risk.summary(header.risk(summary.case_index),
                                    header.score_range(summary.case_index), error_rate);
  return std::move(tally);
}

}  // namespace

void Series::add(std::int64_t trial, double value) {
  if (!std::isnan(value)) {
    trials.push_back(trial);
    values.push_back(value);
  }
}

std::vector<Tally> read_tallies(const ResultsReader& results) {
  const Header& header = results.header();
  std::vector<Draft> drafts;
  for (std::size_t case_index = 0; case_index < header.cases; ++case_index) {
    for (const std::string& name : header.planners) {
      drafts.push_back({.tally = {.summary = {.name = name, .case_index = case_index}},
                        .aim = header.aim(case_index)});
    }
  }
  const TableReader trials = results.table(TrialRow::table);
  for (const Block block : trials.blocks()) {
    const TrialBlock rows(trials, block, header, drafts);
    rows.add_outcomes();
    rows.add_efforts();
    for (const std::string& name : gauge_columns(trials)) {
      rows.add_gauge(name);
    }
    rows.add_risks();
    rows.add_claims();
  }
  add_errors(results, drafts);

  std::vector<Tally> tallies;
  tallies.reserve(drafts.size());
  for (Draft& draft : drafts) {
    tallies.push_back(finish(std::move(draft), header));
  }
  return tallies;
}

Averaging merit_averaging(const Header& header, std::size_t case_index, double error_rate) {
  const Aim aim = header.aim(case_index);
  if (!aim.rank_by.empty()) {
    const ScoreRange range = header.gauge_range(aim.gauge());
    return {.range = aim.sign() > 0 ? range : ScoreRange{-range.most, -range.least},
            .error_rate = error_rate};
  }
  return {.range = aim.until ? ScoreRange{-aim.miss_cost, 0} : header.score_range(case_index),
          .best_share = aim.best_share,
          .error_rate = error_rate};
}

}  // namespace sonde
