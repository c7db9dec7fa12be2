#include <set>

#include "sonde/analysis/report/sections.h"

namespace sonde {

Section lengths_section(const Summary& summary) {
  Value::List panels;
  bool varies = false;
  for (std::size_t index = 0; index < summary.cases.size(); ++index) {
    Value::List bars;
    std::set<std::pair<std::string, std::int64_t>> kinds;
    for (std::int64_t place = 0; const PlannerSummary& planner : summary.planners_in(index)) {
      for (const auto& [ending, lengths] : planner.endings) {
        for (const auto& [moves, trials] : lengths.trials_by_moves) {
          kinds.emplace(ending, moves);
          bars.emplace_back(Value::Map{{"planner", place},
                                       {"ending", ending},
                                       {"moves", moves},
                                       {"trials", static_cast<std::int64_t>(trials)}});
        }
      }
      ++place;
    }
    varies = varies || kinds.size() > 1;
    panels.emplace_back(
        Value::Map{{"title", summary.cases[index].label()}, {"bars", std::move(bars)}});
  }
  if (!varies) {
    return {};
  }
  return {"Mission lengths",
          {Figure{.name = "lengths",
                  .draw = "drawLengths",
                  .data = std::move(panels),
                  .caption = "How many missions made each number of moves, stacked by why they "
                             "ended."}}};
}

}  // namespace sonde
