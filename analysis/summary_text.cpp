#include "sonde/analysis/summary_text.h"

#include <fmt/format.h>

#include <span>

#include "sonde/analysis/number_text.h"
#include "sonde/analysis/text_table.h"

namespace sonde {
namespace {

constexpr TextTable::Align left = TextTable::Align::left;

std::string endings(const PlannerSummary& planner) {
  std::vector<std::string> counts;
  counts.reserve(planner.endings.size());
  for (const auto& [ending, count] : planner.endings) {
    counts.push_back(fmt::format("{} {}", ending, count.trials()));
  }
  return fmt::to_string(fmt::join(counts, ", "));
}

std::string title(const Summary& summary) {
  const Header& header = summary.files.front().header;
  if (summary.files.front().complete()) {
    return fmt::format("{} trial{}, seed {}\n", summary.files.front().finished_trials,
                       summary.files.front().finished_trials == 1 ? "" : "s", header.seed);
  }
  return fmt::format("Unfinished: {} of {} trials, seed {}\n",
                     summary.files.front().finished_trials, header.planned_trials, header.seed);
}

std::string case_title(const Header& header, std::size_t case_index) {
  std::vector<std::string> settings;
  for (const auto& [key, value] : header.settings(case_index)) {
    settings.push_back(fmt::format("{} = {}", key, value));
  }
  return settings.empty() ? ""
                          : fmt::format("\nCase {}: {}\n", case_index, fmt::join(settings, ", "));
}

std::string planner_table(std::span<const PlannerSummary> planners) {
  TextTable table({{"planner", left},
                   {"trials"},
                   {"errors"},
                   {"score"},
                   {"se"},
                   {"95% interval"},
                   {"expected"},
                   {"regret"},
                   {"se"},
                   {"moves"},
                   {"CPU ms/move"},
                   {"endings", left}});
  for (const PlannerSummary& planner : planners) {
    table.add({planner.name, fmt::to_string(planner.trials), fmt::to_string(planner.errors),
               fixed_text(planner.score.mean, 4), fixed_text(planner.score.se, 4),
               interval_text(planner.score, 4),
               planner.expected.count == 0 ? "" : fixed_text(planner.expected.mean, 6),
               planner.regret.count == 0 ? "" : fixed_text(planner.regret.mean, 4),
               planner.regret.count == 0 ? "" : fixed_text(planner.regret.se, 4),
               fixed_text(planner.moves.mean, 2),
               fixed_text(1000 * planner.cpu_seconds_per_move, 4), endings(planner)});
  }
  return '\n' + table.text();
}

std::string pair_table(std::span<const PairSummary> pairs) {
  TextTable table(
      {{"on the same worlds", left}, {"trials"}, {"difference"}, {"se"}, {"95% interval"}});
  for (const PairSummary& pair : pairs) {
    const Estimate& difference = pair.difference;
    table.add({pair.a + " - " + pair.b, fmt::to_string(difference.count),
               fixed_text(difference.mean, 4), fixed_text(difference.se, 4),
               interval_text(difference, 4)});
  }
  return pairs.empty() ? "" : '\n' + table.text();
}

std::string error_note(const PlannerSummary& planner) {
  if (!planner.first_error) {
    return "";
  }
  return fmt::format(
      "\n{}: {} of {} trials ended in an error. Counted with their score so far: {}. "
      "Left out for having no score: {}.\nThe first was trial {}: {}\n",
      planner.name, planner.errors, planner.trials, planner.errors - planner.unscored(),
      planner.unscored(), planner.first_error->trial, planner.first_error->cause);
}

/// Every case has equally many of `all`.
template <class T>
std::span<const T> of_case(const std::vector<T>& all, const Header& header, std::size_t index) {
  const std::size_t each = all.size() / header.cases;
  return std::span(all).subspan(index * each, each);
}

}  // namespace

std::string summary_text(const Summary& summary) {
  const Header& header = summary.files.front().header;
  std::string text = title(summary);
  for (std::size_t index = 0; index < header.cases; ++index) {
    const std::span<const PlannerSummary> planners = of_case(summary.planners, header, index);
    text += case_title(header, index);
    text += planner_table(planners);
    text += pair_table(of_case(summary.pairs, header, index));
    for (const PlannerSummary& planner : planners) {
      text += error_note(planner);
    }
  }
  return text;
}

}  // namespace sonde
