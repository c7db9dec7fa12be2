#include "sonde/store/export.h"

#include "sonde/core/error.h"
#include "sonde/store/csv.h"
#include "sonde/store/routes.h"
#include "sonde/store/schema.h"
#include "sonde/store/write_file.h"

namespace sonde {

namespace fs = std::filesystem;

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
    if (!options.overwrite && fs::exists(file)) {
      throw InputError({file},
                       "this file exists. Replace it with --overwrite, or name another folder "
                       "with --out");
    }
  }

  for (std::size_t table = 0; table < table_names.size(); ++table) {
    write_file(files[table],
               [&](std::ostream& out) { write_csv(results.table(table_names[table]), out); });
  }
  write_file(files.back(), [&](std::ostream& out) { write_routes(results, out); });
  return files;
}

}  // namespace sonde
