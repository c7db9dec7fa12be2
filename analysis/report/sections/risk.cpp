#include "sonde/analysis/report/interval_chart.h"
#include "sonde/analysis/report/sections.h"
#include "sonde/analysis/report/sections/common.h"
#include "sonde/analysis/risk_text.h"

namespace sonde {
namespace {

Figure risk_figure(const Summary& summary) {
  IntervalChart chart{
      .axis_title = "Chance of losing the vehicle", .zero_line = true, .key = {"rate", "allowed"}};
  for (const CaseSummary& one : summary.cases) {
    chart.panels.push_back({.title = one.label()});
  }
  std::string caption = "Each planner's failure rate, with its 95% interval.";
  bool bounded = false;
  for (const PlannerSummary& planner : summary.planners) {
    chart.panels[planner.case_index].rows.push_back(
        {planner.name, planner.name, planner.risk.rate, planner.risk.allowed});
    bounded = bounded || planner.risk.verdict;
  }
  if (bounded) {
    caption +=
        " The hollow mark beneath it is the rate that the bound allows. The bound holds if the "
        "interval lies wholly to the left of what is allowed, and is violated if wholly to the "
        "right.";
  }
  return interval_figure("risk", chart, caption);
}

}  // namespace

Section risk_section(const Summary& summary) {
  const std::vector<std::string> statements = risk_statements(summary);
  if (statements.empty()) {
    return {};
  }
  Section section{"Risk", {risk_figure(summary)}};
  for (const auto table : {risk_table, twin_table}) {
    add_case_tables(section, summary,
                    [&](std::size_t index) { return table(summary.planners_in(index)); });
  }
  add_case_tables(section, summary, [&](std::size_t index) {
    TextTable notes({{"notes", TextTable::Align::left}});
    for (const std::string& note : risk_notes(summary.planners_in(index))) {
      notes.add({note});
    }
    return notes;
  });
  for (const std::string& statement : statements) {
    section.parts.emplace_back(Paragraph{statement});
  }
  return section;
}

}  // namespace sonde
