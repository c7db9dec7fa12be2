#include <fmt/format.h>

#include <algorithm>

#include "sonde/live/log_rows.h"
#include "sonde/store/csv.h"

namespace sonde {
namespace {

using CellsByColumn = std::map<std::string, std::string>;

/// The columns without which the next move could not be told from the log.
std::vector<std::string> columns_needed(const LogLayout& layout, const Advice& advice,
                                        const LiveSetup& setup, bool wide) {
  const auto has = [&](const char* name) { return std::ranges::count(layout.columns, name) > 0; };
  const bool late = setup.operation().delay_s > 0;
  const bool elsewhere = std::ranges::any_of(
      advice.reads, [&](const NamedReading& read) { return read.site != advice.next; });
  std::vector<std::string> needed;
  const auto need = [&](const std::string& name, bool is_needed) {
    if (is_needed && !has(name.c_str()) && std::ranges::count(needed, name) == 0) {
      needed.push_back(name);
    }
  };
  need("vehicle", setup.vehicles.size() > 1);
  need("to", late || elsewhere || advice.reads.empty());
  need("site", !has("id") && (!has("to") || elsewhere || late));
  need("attribute", !wide && setup.domain().attributes.size() > 1);
  need("value", !wide);
  for (const NamedReading& read : advice.reads) {
    need(read.attribute, wide);
  }
  return needed;
}

std::string csv_line(std::span<const std::string> cells, char separator) {
  std::string line;
  for (const std::string& cell : cells) {
    append_csv_text(line, cell);
    line += separator;
  }
  line.pop_back();
  return line;
}

}  // namespace

bool LogLayout::wide(const Domain& domain) const {
  const auto has = [&](const std::string& name) { return std::ranges::count(columns, name) > 0; };
  return !has("value") && std::ranges::any_of(domain.attributes.all(), has);
}

void LogLayout::suggest_rows(Advice& advice, const LiveSetup& setup) const {
  if (!advice.next) {
    return;
  }
  const bool wide = this->wide(setup.domain());
  std::vector<std::string> all = columns;
  std::vector<std::string> header = written;
  for (const std::string& name : columns_needed(*this, advice, setup, wide)) {
    all.push_back(name);
    header.push_back(name);
  }
  advice.log_header = csv_line(header, separator);

  CellsByColumn cells = labels;
  cells.insert({{"vehicle", setup.vehicles[advice.vehicle]},
                {"step", fmt::to_string(advice.step)},
                {"to", *advice.next}});
  const auto add_row = [&] {
    std::vector<std::string> row;
    row.reserve(all.size());
    for (const std::string& name : all) {
      row.push_back(wide && setup.domain().attributes.find(name) ? "" : cells[name]);
    }
    advice.log_rows.push_back(csv_line(row, separator));
  };
  // A late reading gets its row when it comes, since an empty value would say that it was missed.
  if (setup.operation().delay_s > 0 || advice.reads.empty()) {
    add_row();
    return;
  }
  for (const NamedReading& read : advice.reads) {
    if (!wide || cells["site"] != read.site) {
      cells["site"] = cells["id"] = read.site;
      cells["attribute"] = read.attribute;
      add_row();
    }
  }
}

}  // namespace sonde
