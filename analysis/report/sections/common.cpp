#include "sonde/analysis/report/sections/common.h"

#include <algorithm>
#include <cctype>

#include "sonde/analysis/conclusion.h"

namespace sonde {

std::vector<Chart::Panel> case_panels(const Summary& summary) {
  std::vector<Chart::Panel> panels;
  panels.reserve(summary.cases.size());
  for (const CaseSummary& one : summary.cases) {
    panels.push_back({.title = one.label()});
  }
  return panels;
}

Section chart_section(std::string title, std::string name, const Chart& chart,
                      std::string caption) {
  Section section{.title = std::move(title)};
  if (chart.has_points()) {
    section.parts.emplace_back(chart_figure(std::move(name), chart, std::move(caption)));
  }
  return section;
}

void add_case_tables(Section& section, const Summary& summary,
                     const std::function<TextTable(std::size_t case_index)>& table_of) {
  TextTable* joint = nullptr;
  for (std::size_t index = 0; index < summary.cases.size(); ++index) {
    const TextTable table = table_of(index);
    for (const TextTable::Row& row : table.rows()) {
      if (joint == nullptr || joint->headings() != table.headings()) {
        joint = &std::get<TextTable>(section.parts.emplace_back(TextTable(table.headings())));
      }
      joint->add(row.cells, summary.cases[index].label());
    }
  }
}

std::string column_in_words(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string score_unit_note(const Summary& summary) {
  const auto informs = [](const CaseSummary& one) { return one.aim.objective == "information"; };
  return std::ranges::all_of(summary.cases, informs) ? " (nats)" : "";
}

std::string merit_label(const Summary& summary) {
  const auto by_score = [](const CaseSummary& one) { return one.aim.ranks_by_mean_score(); };
  return column_in_words(common_merit(summary)) +
         (std::ranges::all_of(summary.cases, by_score) ? score_unit_note(summary) : "");
}

std::string merit_title(const Summary& summary) {
  std::string title = merit_label(summary);
  title.front() = static_cast<char>(std::toupper(title.front()));
  return title;
}

std::string direction_note(const Summary& summary) {
  const double sign = summary.cases.front().aim.sign();
  if (std::ranges::any_of(summary.cases, [&](const auto& one) { return one.aim.sign() != sign; })) {
    return "";
  }
  return sign > 0 ? " Higher is better." : " Lower is better.";
}

}  // namespace sonde
