#include "sonde/app/export.h"

#include <ostream>

#include "sonde/store/export.h"

namespace sonde {
namespace {

void export_files(const Arguments& arguments, const Context& context) {
  const std::filesystem::path file = arguments.operands.front();
  const std::filesystem::path folder = arguments.value("out").value_or(file.stem());
  for (const std::filesystem::path& written :
       export_results(ResultsReader(file), folder, {.overwrite = arguments.has("overwrite")})) {
    context.out << written.string() << '\n';
  }
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .help = "Write results as CSV tables, and routes as GeoJSON",
          .operands = {"R.h5"},
          .flags = {{"out", "DIR", "The folder to write to (default: R in this folder)"},
                    {"overwrite", "", "Replace the files of an earlier export"}},
          .run = export_files};
}

}  // namespace sonde
