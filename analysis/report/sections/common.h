#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sonde/analysis/report/chart.h"
#include "sonde/analysis/summary.h"

namespace sonde {

/// An empty panel for each case.
[[nodiscard]] std::vector<Chart::Panel> case_panels(const Summary& summary);

/// A section of one figure, or of none if the chart has no points.
[[nodiscard]] Section chart_section(std::string title, std::string name, const Chart& chart,
                                    std::string caption);

/// Adds each case's table under its label. Neighbours with the same headings become one.
void add_case_tables(Section& section, const Summary& summary,
                     const std::function<TextTable(std::size_t case_index)>& table_of);

/// A column's name with spaces for its underscores.
[[nodiscard]] std::string column_in_words(std::string name);

/// " (nats)" if every case scores information, and else nothing.
[[nodiscard]] std::string score_unit_note(const Summary& summary);

/// What planners are ranked by, with any unit: "mean cumulative regret", "mean score (nats)".
[[nodiscard]] std::string merit_label(const Summary& summary);

/// The title of an axis of merit: "Mean score".
[[nodiscard]] std::string merit_title(const Summary& summary);

/// " Higher is better." or " Lower is better.", or nothing if that depends on the case.
[[nodiscard]] std::string direction_note(const Summary& summary);

}  // namespace sonde
