#include "sonde/store/export.h"

#include <algorithm>
#include <deque>

#include "sonde/core/error.h"
#include "sonde/core/file.h"
#include "sonde/core/table.h"
#include "sonde/store/csv.h"
#include "sonde/store/provenance.h"
#include "sonde/store/routes.h"
#include "sonde/store/schema.h"
#include "sonde/store/write_file.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;

/// An exported table can itself be an input, as the readings that a model starts from.
bool is_input(const fs::path& file, const Header& header) {
  return !header.input_sha256.empty() && fs::file_size(file) <= most_table_megabytes * 1'000'000 &&
         std::ranges::count(header.input_sha256, sha256(read_file(file, most_table_megabytes))) > 0;
}

void check_replaceable(const fs::path& file, const Header& header, const ExportOptions& options) {
  if (!is_empty_or_begins(file,
                          file.extension() == ".csv" ? "planner,case,trial," : routes_opening)) {
    throw InputError(
        {file},
        "Sonde did not export this, so it is never replaced. Name another folder with --out");
  }
  if (is_input(file, header)) {
    throw InputError(
        {file},
        "this is an input of the study, so it is never replaced. Name another folder with --out");
  }
  if (!options.overwrite) {
    throw InputError(
        {file}, "this file exists. Replace it with --overwrite, or name another folder with --out");
  }
}

}  // namespace

std::vector<fs::path> export_results(const ResultsReader& results, const fs::path& folder,
                                     const ExportOptions& options) {
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError({folder}, "this is a file; name a folder to export to");
  }
  std::vector<fs::path> files;
  files.reserve(table_names.size() + 1);
  for (const std::string table : table_names) {
    files.push_back(folder / (table + ".csv"));
  }
  files.push_back(folder / "routes.geojson");
  for (const fs::path& file : files) {
    if (fs::exists(file)) {
      check_replaceable(file, results.header(), options);
    }
  }

  // None appears until all are written, or a full disk would leave tables of two campaigns.
  const std::deque<PendingFile> pending(files.begin(), files.end());
  for (std::size_t table = 0; table < table_names.size(); ++table) {
    pending[table].write(
        [&](std::ostream& out) { write_csv(results.table(table_names[table]), out); });
  }
  pending.back().write([&](std::ostream& out) { write_routes(results, out); });
  std::vector<const PendingFile*> all(pending.size());
  std::ranges::transform(pending, all.begin(), [](const PendingFile& file) { return &file; });
  PendingFile::publish_together(all);
  return files;
}

}  // namespace sonde
