#include <fmt/format.h>

#include "sonde/analysis/report/sections.h"

namespace sonde {

Section provenance_section(const Summary& summary) {
  const FileSummary& file = summary.files.front();
  const Header& header = file.header;
  const std::string trials =
      file.complete() ? std::to_string(file.finished_trials)
                      : fmt::format("{} of {}", file.finished_trials, header.own_trials());
  TextTable table({{"item", TextTable::Align::left}, {"value", TextTable::Align::left}});
  table.add({"Trials", trials});
  if (header.shard) {
    table.add(
        {"Part", fmt::format("{} of {} trials", header.shard->name(), header.planned_trials)});
  }
  table.add({"Seed", std::to_string(header.seed)});
  table.add({"Version", "Sonde " + header.version});
  table.add({"CPU", header.cpu});
  if (!header.levels.empty()) {
    table.add({"Vector instructions", fmt::to_string(fmt::join(header.levels, "; "))});
  }
  if (header.precision) {
    table.add({"Precision asked for", fmt::format("{:g}", *header.precision)});
  }
  for (std::size_t input = 0; input < header.input_names.size(); ++input) {
    table.add({"SHA-256 of " + header.input_names[input], header.input_sha256[input]});
  }
  return {"Provenance", {table, Listing{"The study, with its defaults filled in", header.study}}};
}

}  // namespace sonde
