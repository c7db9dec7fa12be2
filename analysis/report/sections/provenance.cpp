#include <fmt/core.h>

#include "sonde/analysis/report/sections.h"

namespace sonde {

Section provenance_section(const Summary& summary) {
  const FileSummary& file = summary.files.front();
  const Header& header = file.header;
  const std::string trials =
      file.complete() ? std::to_string(file.finished_trials)
                      : fmt::format("{} of {}", file.finished_trials, header.planned_trials);
  PageTable table{.headings = {"Item", "Value"},
                  .text_columns = 2,
                  .rows = {{"Trials", trials},
                           {"Seed", std::to_string(header.seed)},
                           {"Version", "Sonde " + header.version},
                           {"CPU", header.cpu}}};
  if (header.precision) {
    table.rows.push_back({"Precision asked for", fmt::format("{:g}", *header.precision)});
  }
  for (std::size_t input = 0; input < header.input_names.size(); ++input) {
    table.rows.push_back({"SHA-256 of " + header.input_names[input], header.input_sha256[input]});
  }
  return {"Provenance", {table, Listing{"The study, with its defaults filled in", header.study}}};
}

}  // namespace sonde
