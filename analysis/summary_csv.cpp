#include "sonde/analysis/summary_csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sonde/store/csv.h"

namespace sonde {
namespace {

class Rows {
 public:
  explicit Rows(const Summary& summary) : summary_(summary) {
    for (const CaseSummary& one : summary.cases) {
      for (const auto& [key, value] : one.settings) {
        if (std::ranges::count(swept_, key) == 0) {
          swept_.push_back(key);
          append_csv_text(text_, key);
          text_ += ',';
        }
      }
    }
    text_ += "planner,versus,quantity,trials,value,se,low,high\n";
  }

  /// Says whose the next rows are.
  void start(std::size_t case_index, const std::string& planner, const std::string& versus = "") {
    owner_ = fmt::format("{},", case_index);
    const auto& settings = summary_.cases[case_index].settings;
    for (const std::string& key : swept_) {
      const auto found =
          std::ranges::find(settings, key, &std::pair<std::string, std::string>::first);
      append_csv_text(owner_, found == settings.end() ? "" : found->second);
      owner_ += ',';
    }
    for (const std::string& name : {planner, versus}) {
      append_csv_text(owner_, name);
      owner_ += ',';
    }
  }

  /// A quantity with no trials gets no row.
  void add(const std::string& quantity, const Estimate& estimate) {
    if (estimate.count == 0) {
      return;
    }
    text_ += owner_;
    append_csv_text(text_, quantity);
    text_ += fmt::format(",{}", estimate.count);
    for (const double number : {estimate.mean, estimate.se, estimate.low, estimate.high}) {
      text_ += std::isfinite(number) ? fmt::format(",{}", number) : ",";
    }
    text_ += '\n';
  }

  void add(const std::string& quantity, std::uint64_t trials, auto value) {
    add(quantity, {.count = trials, .mean = static_cast<double>(value)});
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  const Summary& summary_;
  std::vector<std::string> swept_;
  std::string owner_;
  std::string text_ = "case,";
};

void add_risk(Rows& rows, const RiskSummary& risk) {
  const std::uint64_t trials = risk.counted.count;
  rows.add("failures", trials, risk.failures);
  rows.add("failure_rate", risk.counted);
  rows.add("failure_rate_by_twins", risk.by_twins);
  rows.add("risk_charged", risk.charged);
  if (const std::optional<RiskVerdict>& verdict = risk.verdict) {
    rows.add("risk_allowed", risk.allowed);
    rows.add("risk_share_used", trials, risk.share_used());
    rows.add(fmt::format("risk_{}", name(*verdict)), trials, 1 - risk.error_rate);
  }
  if (const std::optional<std::uint64_t>& needed = risk.trials_needed) {
    rows.add("risk_trials_needed", trials, *needed);
  }
}

void add_planner(Rows& rows, const PlannerSummary& planner) {
  rows.start(planner.case_index, planner.name);
  rows.add("merit", planner.merit);
  rows.add("score", planner.score);
  rows.add("reached", planner.reached);
  rows.add("expected", planner.expected);
  rows.add("regret", planner.regret);
  for (const auto& [name, estimate] : planner.gauges) {
    rows.add(name, estimate);
  }
  rows.add("moves", planner.moves);
  rows.add("errors", planner.trials, planner.errors);
  rows.add("cpu_seconds_per_move", planner.trials, planner.cpu_seconds_per_move);
  if (planner.risk.matters()) {
    add_risk(rows, planner.risk);
  }
  for (const auto& [ending, lengths] : planner.endings) {
    rows.add("moves_ending_" + ending, lengths.trials(), lengths.mean_moves());
  }
  for (const auto& [name, claims] : {std::pair{"answers", planner.calibration.answers},
                                     {"intervals", planner.calibration.intervals}}) {
    rows.add(fmt::format("{}_stated", name), claims.observed.count, claims.stated);
    rows.add(fmt::format("{}_observed", name), claims.observed);
  }
}

void add_pair(Rows& rows, const PairSummary& pair) {
  const std::uint64_t trials = pair.merit_difference.count;
  rows.start(pair.case_index, pair.a, pair.b);
  rows.add("merit_difference", pair.merit_difference);
  rows.add("difference", pair.difference);
  rows.add("t", trials, pair.t);
  rows.add("p_value", trials, pair.p_value);
  rows.add("adjusted_p_value", trials, pair.adjusted_p_value);
  rows.add("wins", trials, pair.wins);
  rows.add("ties", trials, pair.ties);
  rows.add("losses", trials, pair.losses);
  for (const auto& [name, difference] : pair.gauges) {
    rows.add(name + "_difference", difference);
  }
}

}  // namespace

std::string summary_csv(const Summary& summary) {
  Rows rows(summary);
  for (const PlannerSummary& planner : summary.planners) {
    add_planner(rows, planner);
  }
  for (const PairSummary& pair : summary.pairs) {
    add_pair(rows, pair);
  }
  return rows.text();
}

}  // namespace sonde
