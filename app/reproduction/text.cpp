#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sonde/analysis/number_text.h"
#include "sonde/analysis/text_table.h"
#include "sonde/app/reproduction/reproduction.h"

namespace sonde {
namespace {

/// The quantity of every row, or nothing if they differ.
std::string sole_quantity(const Findings& findings) {
  const auto& rows = findings.rows;
  const auto same = [&](const Finding& row) { return row.quantity == rows.front().quantity; };
  return !rows.empty() && std::ranges::all_of(rows, same) ? rows.front().quantity : "";
}

}  // namespace

TextTable findings_table(const Findings& findings) {
  const bool planners = std::ranges::all_of(
      findings.rows, [](const Finding& row) { return row.missions.has_value(); });
  constexpr auto left = TextTable::Align::left;
  TextTable table({{"Quantity", left},
                   {planners ? "Planner" : "Method", left},
                   {findings.by_reference ? "Reference" : "Published"},
                   {"Ours"},
                   {"95% interval"},
                   {"Trials"},
                   {"Errors"},
                   {"CPU ms a move"},
                   {"CPU s"}});
  const bool one_quantity = !sole_quantity(findings).empty();
  for (const Finding& row : findings.rows) {
    const auto& missions = row.missions;
    table.add({one_quantity ? "" : row.quantity, row.method,
               std::isnan(row.published.mean) ? "" : mean_text(row.published, row.decimals),
               mean_text(row.ours, row.decimals),
               std::isnan(row.ours.low) ? "" : interval_text(row.ours, row.decimals),
               missions ? std::to_string(missions->trials) : "",
               missions && missions->errors > 0 ? std::to_string(missions->errors) : "",
               missions ? fixed_text(1000 * missions->cpu_seconds_per_move, 3) : "",
               std::isnan(row.cpu_seconds) || missions ? "" : brief_text(row.cpu_seconds)});
  }
  return table;
}

std::string reproduction_text(const Reproduction& reproduction) {
  const Findings& findings = reproduction.findings;
  const std::string quantity = sole_quantity(findings);
  return fmt::format(
      "{}{}\nSource: {}. Data: {}.{}\n{}\n", reproduction.name,
      quantity.empty() ? "" : ": " + quantity, reproduction.source, name(reproduction.data),
      findings.rows.empty() ? ""
                            : " ± is one standard error.\n\n" + findings_table(findings).text(),
      findings.note);
}

std::string exhibits_text(std::span<const Reproduction> reproductions) {
  const ExhibitList list(reproductions);
  std::string text;
  for (const Publication& source : publications()) {
    std::string entries;
    for (const ListedExhibit& row : list.rows) {
      if (const Exhibit& exhibit = row.exhibit; exhibit.source == source.name) {
        entries += fmt::format("  {}: {}{}\n      {}. {}\n", exhibit.label, row.status(),
                               exhibit.experiment.empty() ? "" : " (" + exhibit.experiment + ")",
                               exhibit.subject, row.note);
      }
    }
    if (!entries.empty()) {
      text += fmt::format("{}\n{}{}\n", source.title, entries,
                          list.whole ? "  " + source.illustrations + "\n" : "");
    }
  }
  return text.empty() ? "" : text + list.tally() + '\n';
}

}  // namespace sonde
