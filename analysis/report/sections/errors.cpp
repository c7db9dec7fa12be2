#include <fmt/core.h>

#include "sonde/analysis/report/sections.h"

namespace sonde {

Section errors_section(const Summary& summary) {
  constexpr auto left = TextTable::Align::left;
  TextTable table({{"planner", left}, {"first error", left}, {"errors"}, {"with no score"}});
  for (const PlannerSummary& planner : summary.planners) {
    if (const auto& first = planner.first_error) {
      table.add({planner.name, fmt::format("Trial {}: {}", first->trial, first->cause),
                 fmt::format("{} of {}", planner.errors, planner.trials),
                 std::to_string(planner.unscored())},
                summary.cases[planner.case_index].label());
    }
  }
  if (table.empty()) {
    return {};
  }
  return {
      "Errors",
      {Paragraph{"A mission that ended in an error counts with its score so far. One that has "
                 "no score is left out of the mean score, and counts as a miss of any threshold."},
       table}};
}

}  // namespace sonde
